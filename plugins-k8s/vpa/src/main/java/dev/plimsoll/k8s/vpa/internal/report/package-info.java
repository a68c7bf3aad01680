/** What the autoscalers will do. Not public API. */
@NullMarked
package dev.plimsoll.k8s.vpa.internal.report;

import org.jspecify.annotations.NullMarked;
