/** What the two autoscalers share. Not public API. */
@NullMarked
package dev.plimsoll.k8s.vpa.internal;

import org.jspecify.annotations.NullMarked;
