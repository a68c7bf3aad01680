/** The metadata feed over gRPC, as k8s-metacollector serves it. Not public API. */
@NullMarked
package dev.plimsoll.server.internal.broker;

import org.jspecify.annotations.NullMarked;
