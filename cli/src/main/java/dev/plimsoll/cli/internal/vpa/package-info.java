/** {@code plimsoll vpa}. Not public API. */
@NullMarked
package dev.plimsoll.cli.internal.vpa;

import org.jspecify.annotations.NullMarked;
