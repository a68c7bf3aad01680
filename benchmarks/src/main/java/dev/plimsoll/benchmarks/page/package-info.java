/** The page, in a browser, on the largest cluster. */
@NullMarked
package dev.plimsoll.benchmarks.page;

import org.jspecify.annotations.NullMarked;
