/** Kubernetes' VPA, true to its admission controller and its updater. Not public API. */
@NullMarked
package dev.plimsoll.k8s.vpa.internal.kubernetes;

import org.jspecify.annotations.NullMarked;
