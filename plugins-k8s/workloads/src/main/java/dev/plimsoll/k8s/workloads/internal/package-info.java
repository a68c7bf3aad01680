/** Replicas and owners. Not public API. */
@NullMarked
package dev.plimsoll.reports.internal.workload;

import org.jspecify.annotations.NullMarked;
