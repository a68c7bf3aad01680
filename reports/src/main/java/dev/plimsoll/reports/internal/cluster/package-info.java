/** What the results on Kubernetes objects share. Not public API. */
@NullMarked
package dev.plimsoll.reports.internal.cluster;

import org.jspecify.annotations.NullMarked;
