/** Typed questions, and how a plugin answers them. */
@NullMarked
package dev.plimsoll.spi.resolver;

import org.jspecify.annotations.NullMarked;
