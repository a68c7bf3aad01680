/** What is filling etcd. Not public API. */
@NullMarked
package dev.plimsoll.reports.internal.storage;

import org.jspecify.annotations.NullMarked;
