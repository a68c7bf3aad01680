/** The state of one run: nodes, pods, claims and budgets. */
@NullMarked
package dev.plimsoll.k8s.simulation.internal.cluster;

import org.jspecify.annotations.NullMarked;
