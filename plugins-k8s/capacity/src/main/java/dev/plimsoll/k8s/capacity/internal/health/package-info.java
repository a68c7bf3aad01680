/** The findings on room, quotas, budgets and outages. */
@NullMarked
package dev.plimsoll.k8s.capacity.internal.health;

import org.jspecify.annotations.NullMarked;
