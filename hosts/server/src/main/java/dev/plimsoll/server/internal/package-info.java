/** The parts that are served, and what is kept for them. Not public API. */
@NullMarked
package dev.plimsoll.server.internal;

import org.jspecify.annotations.NullMarked;
