/** Kubernetes' VPA, true to its admission controller and its updater. Not public API. */
@NullMarked
package dev.plimsoll.k8s.internal.vpa.kubernetes;

import org.jspecify.annotations.NullMarked;
