/** Pools, pending pods and drains. */
@NullMarked
package dev.plimsoll.k8s.capacity;

import org.jspecify.annotations.NullMarked;
