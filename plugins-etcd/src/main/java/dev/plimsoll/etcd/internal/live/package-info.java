/**
 * Reads a running etcd through jetcd's gRPC stubs. jetcd's client is not used: its watch can skip
 * events when it resumes, and its calls have no deadline. Not public API.
 */
@NullMarked
package dev.plimsoll.etcd.internal.live;

import org.jspecify.annotations.NullMarked;
