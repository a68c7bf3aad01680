/** Reads etcd's changes from their bytes. The benchmarks use it, and it is no API for hosts. */
@NullMarked
package dev.plimsoll.etcd.wire;

import org.jspecify.annotations.NullMarked;
