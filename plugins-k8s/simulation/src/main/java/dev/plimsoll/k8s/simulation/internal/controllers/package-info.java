/** kube-controller-manager's part: replicas, rollouts and replacements. */
@NullMarked
package dev.plimsoll.k8s.simulation.internal.controllers;

import org.jspecify.annotations.NullMarked;
