/** Plimsoll beside its rivals. Not public API. */
@NullMarked
package dev.plimsoll.benchmarks;

import org.jspecify.annotations.NullMarked;
