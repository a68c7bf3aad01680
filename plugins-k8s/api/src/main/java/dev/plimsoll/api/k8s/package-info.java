/**
 * Questions about a Kubernetes cluster, and their answers. Hosts ask them, and any plugin may
 * answer them. The interfaces here grow only by default methods. Plugins may implement the answers,
 * which grow by default methods only.
 */
@NullMarked
package dev.plimsoll.api.k8s;

import org.jspecify.annotations.NullMarked;
