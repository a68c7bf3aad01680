/** The API server's part when a pod is created. */
@NullMarked
package dev.plimsoll.k8s.simulation.internal.admission;

import org.jspecify.annotations.NullMarked;
