/** The entry point for serving a picture of a cluster over gRPC and HTTP. */
@NullMarked
package dev.plimsoll.server;

import org.jspecify.annotations.NullMarked;
