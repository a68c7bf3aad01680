/** {@code plimsoll nodes}. Not public API. */
@NullMarked
package dev.plimsoll.cli.internal.node;

import org.jspecify.annotations.NullMarked;
