/** What the live and the snapshot source share. Not public API. */
@NullMarked
package dev.plimsoll.etcd.internal;

import org.jspecify.annotations.NullMarked;
