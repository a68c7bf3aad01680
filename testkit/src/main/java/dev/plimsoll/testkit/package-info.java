/** Real etcd and kube-apiserver processes on loopback, for tests. */
@NullMarked
package dev.plimsoll.testkit;

import org.jspecify.annotations.NullMarked;
