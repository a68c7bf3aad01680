/** The capacity reports: groups of nodes or pods, pending pods, and drains. Not public API. */
@NullMarked
package dev.plimsoll.k8s.capacity.internal;

import org.jspecify.annotations.NullMarked;
