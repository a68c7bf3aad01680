/** Reads etcd's database file, and checks its structure as it goes. Not public API. */
@NullMarked
package dev.plimsoll.etcd.internal.snapshot;

import org.jspecify.annotations.NullMarked;
