/**
 * Questions about a Kubernetes cluster, and their answers. Hosts ask them, and any plugin may
 * answer them. The interfaces here grow only by default methods.
 */
@NullMarked
package dev.plimsoll.api.k8s;

import org.jspecify.annotations.NullMarked;
