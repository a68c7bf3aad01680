/** Closes what core opens. Not public API. */
@NullMarked
package dev.plimsoll.core.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
