/** What the autoscalers will do. Not public API. */
@NullMarked
package dev.plimsoll.reports.internal.vpa;

import org.jspecify.annotations.NullMarked;
