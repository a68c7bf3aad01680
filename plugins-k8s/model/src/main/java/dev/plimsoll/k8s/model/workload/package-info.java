/** Replicas, owners and pods, of built-in and custom workloads alike. Not public API. */
@NullMarked
package dev.plimsoll.k8s.internal.workload;

import org.jspecify.annotations.NullMarked;
