/** Where Kubernetes keeps its objects in etcd. Not public API. */
@NullMarked
package dev.plimsoll.etcd.internal.layout;

import org.jspecify.annotations.NullMarked;
