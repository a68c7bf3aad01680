/** Plimsoll's figures in a host's Micrometer registry. */
@NullMarked
package dev.plimsoll.micrometer;

import org.jspecify.annotations.NullMarked;
