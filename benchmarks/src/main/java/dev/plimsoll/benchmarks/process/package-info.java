/** Whole processes, against a real etcd and a real API server. */
@NullMarked
package dev.plimsoll.benchmarks.process;

import org.jspecify.annotations.NullMarked;
