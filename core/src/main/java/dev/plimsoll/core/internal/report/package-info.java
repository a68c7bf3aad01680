/** Runs reports, and works out how whole their results are. */
@NullMarked
package dev.plimsoll.core.internal.report;

import org.jspecify.annotations.NullMarked;
