/**
 * A model of kube-scheduler's filters. {@code Snapshot} turns objects into pods and nodes, each
 * rule is a pure function from a pod and a cluster to filters of nodes, and {@code Verdict}
 * combines the filters. Nothing is scored, since any node that passes shows that a pod fits.
 */
@NullMarked
package dev.plimsoll.k8s.simulation;

import org.jspecify.annotations.NullMarked;
