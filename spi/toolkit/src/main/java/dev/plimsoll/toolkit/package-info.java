/** Plumbing that Plimsoll's own modules share. It is not API. */
@NullMarked
package dev.plimsoll.spi.internal;

import org.jspecify.annotations.NullMarked;
