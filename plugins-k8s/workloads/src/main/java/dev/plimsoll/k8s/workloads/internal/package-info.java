/** The reports on replicas and owners, and the check of what is ready. */
@NullMarked
package dev.plimsoll.k8s.workloads.internal;

import org.jspecify.annotations.NullMarked;
