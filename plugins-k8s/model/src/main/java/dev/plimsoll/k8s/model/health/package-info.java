/** What the features share to answer {@code HealthOf}. */
@NullMarked
package dev.plimsoll.k8s.model.health;

import org.jspecify.annotations.NullMarked;
