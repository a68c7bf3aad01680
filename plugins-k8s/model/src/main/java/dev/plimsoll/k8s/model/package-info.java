/** The one model of pods, nodes, quotas and budgets that the features share. It is not API. */
@NullMarked
package dev.plimsoll.k8s.model;

import org.jspecify.annotations.NullMarked;
