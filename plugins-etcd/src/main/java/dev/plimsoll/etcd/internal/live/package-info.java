/**
 * Reads a running etcd or kine, through jetcd's gRPC stubs or a host's jetcd client. Not public
 * API.
 */
@NullMarked
package dev.plimsoll.etcd.internal.live;

import org.jspecify.annotations.NullMarked;
