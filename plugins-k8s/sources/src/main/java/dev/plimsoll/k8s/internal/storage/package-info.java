/** Works out what etcd holds from what the API server lists, for those who cannot reach etcd. */
@NullMarked
package dev.plimsoll.k8s.internal.storage;

import org.jspecify.annotations.NullMarked;
