/** The scale, the owners and the pods of a workload, as Kubernetes itself finds them. */
@NullMarked
package dev.plimsoll.k8s.model.workload;

import org.jspecify.annotations.NullMarked;
