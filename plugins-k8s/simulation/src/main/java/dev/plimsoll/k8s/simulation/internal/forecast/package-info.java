/** The loop over the steps, and what its runs agree on. */
@NullMarked
package dev.plimsoll.k8s.simulation.internal.forecast;

import org.jspecify.annotations.NullMarked;
