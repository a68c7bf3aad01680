/** The object store, the resolvers and the feed, at two sizes. */
@NullMarked
package dev.plimsoll.benchmarks.objects;

import org.jspecify.annotations.NullMarked;
