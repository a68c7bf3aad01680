/** Figures, and the table that they end in. */
@NullMarked
package dev.plimsoll.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
