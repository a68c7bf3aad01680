/** What the commands on Kubernetes objects share. Not public API. */
@NullMarked
package dev.plimsoll.cli.internal.cluster;

import org.jspecify.annotations.NullMarked;
