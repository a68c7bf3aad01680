/**
 * Questions about vertical pod autoscalers, Kubernetes' and Katalyst's. The codes of their reasons
 * are listed in {@code docs/vpa.md}. Plugins may implement the answers, which grow by default
 * methods only.
 */
@NullMarked
package dev.plimsoll.api.k8s.vpa;

import org.jspecify.annotations.NullMarked;
