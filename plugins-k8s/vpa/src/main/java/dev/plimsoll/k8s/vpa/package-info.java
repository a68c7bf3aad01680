/** Both vertical pod autoscalers. */
@NullMarked
package dev.plimsoll.k8s.vpa;

import org.jspecify.annotations.NullMarked;
