/** What takes pods off their nodes: a drain, an outage or a resize. */
@NullMarked
package dev.plimsoll.k8s.simulation.internal.eviction;

import org.jspecify.annotations.NullMarked;
