/** Puts each question to both autoscalers, and makes one answer of theirs. Not public API. */
@NullMarked
package dev.plimsoll.k8s.internal.autoscaling;

import org.jspecify.annotations.NullMarked;
