/** Puts each question to both autoscalers, and makes one answer of theirs. Not public API. */
@NullMarked
package dev.plimsoll.k8s.vpa.internal.graph;

import org.jspecify.annotations.NullMarked;
