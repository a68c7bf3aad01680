/** Makes clusters of any size, in memory or on a real API server. */
@NullMarked
package dev.plimsoll.benchmarks.cluster;

import org.jspecify.annotations.NullMarked;
