/** {@code plimsoll replicas} and {@code plimsoll owners}. Not public API. */
@NullMarked
package dev.plimsoll.cli.internal.workload;

import org.jspecify.annotations.NullMarked;
