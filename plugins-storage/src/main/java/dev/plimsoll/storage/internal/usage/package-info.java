/** What is filling etcd. Not public API. */
@NullMarked
package dev.plimsoll.storage.internal.usage;

import org.jspecify.annotations.NullMarked;
