/**
 * How a plugin or a host reports what a key-value store holds. It passes on what it saw; core
 * orders, classifies and sums.
 */
@NullMarked
package dev.plimsoll.spi.storage;

import org.jspecify.annotations.NullMarked;
