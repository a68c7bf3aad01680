/** Reaches an API server: credentials, connections, and failures in words. */
@NullMarked
package dev.plimsoll.k8s.internal.client;

import org.jspecify.annotations.NullMarked;
