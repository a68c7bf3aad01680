/** Replicas and owners. */
@NullMarked
package dev.plimsoll.k8s.workloads;

import org.jspecify.annotations.NullMarked;
