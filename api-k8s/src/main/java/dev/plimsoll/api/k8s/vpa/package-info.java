/**
 * Questions about vertical pod autoscalers, Kubernetes' and Katalyst's. The codes of their reasons
 * are listed in {@code docs/vpa.md}.
 */
@NullMarked
package dev.plimsoll.api.k8s.vpa;

import org.jspecify.annotations.NullMarked;
