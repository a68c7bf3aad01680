/** kube-scheduler's part: filters, scores and preemption, and the changes that would help a pod. */
@NullMarked
package dev.plimsoll.k8s.simulation.internal.scheduler;

import org.jspecify.annotations.NullMarked;
