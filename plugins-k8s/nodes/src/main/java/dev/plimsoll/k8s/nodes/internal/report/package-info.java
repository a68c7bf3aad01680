/** How full each node is. Not public API. */
@NullMarked
package dev.plimsoll.reports.internal.node;

import org.jspecify.annotations.NullMarked;
