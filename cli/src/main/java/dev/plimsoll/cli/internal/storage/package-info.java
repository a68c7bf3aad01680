/** {@code plimsoll storage}. Not public API. */
@NullMarked
package dev.plimsoll.cli.internal.storage;

import org.jspecify.annotations.NullMarked;
