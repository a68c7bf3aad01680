/** {@code plimsoll serve} and {@code plimsoll run}. Not public API. */
@NullMarked
package dev.plimsoll.cli.internal.serve;

import org.jspecify.annotations.NullMarked;
