/** The entry point for hosts: assemble a {@link dev.plimsoll.core.Plimsoll}, then read from it. */
@NullMarked
package dev.plimsoll.core;

import org.jspecify.annotations.NullMarked;
