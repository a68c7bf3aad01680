/** Reads etcd's database file, trusting nothing in it. Not public API. */
@NullMarked
package dev.plimsoll.etcd.internal.snapshot;

import org.jspecify.annotations.NullMarked;
