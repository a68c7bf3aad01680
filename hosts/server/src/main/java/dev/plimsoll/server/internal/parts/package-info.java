/** What a server serves, and how each answer is kept current without waiting on a source. */
@NullMarked
package dev.plimsoll.server.internal.parts;

import org.jspecify.annotations.NullMarked;
