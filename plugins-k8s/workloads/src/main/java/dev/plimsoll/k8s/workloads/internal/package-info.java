/** The reports on replicas and owners. */
@NullMarked
package dev.plimsoll.k8s.workloads.internal;

import org.jspecify.annotations.NullMarked;
