/** What the two autoscalers share. Not public API. */
@NullMarked
package dev.plimsoll.k8s.internal.vpa;

import org.jspecify.annotations.NullMarked;
