/** The metadata feed. Not public API. */
@NullMarked
package dev.plimsoll.core.internal.feed;

import org.jspecify.annotations.NullMarked;
