/**
 * The search for nodes to add and to remove. Cheap trials on a {@code Board} propose, and the
 * {@code Judge} decides, by playing each proposal out in many ways.
 */
@NullMarked
package dev.plimsoll.k8s.simulation.internal.plan;

import org.jspecify.annotations.NullMarked;
