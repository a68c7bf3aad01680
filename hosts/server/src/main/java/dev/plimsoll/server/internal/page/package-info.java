/** What the page asks of the server: lists cut into pages, and the look-ups that no report has. */
@NullMarked
package dev.plimsoll.server.internal.page;

import org.jspecify.annotations.NullMarked;
