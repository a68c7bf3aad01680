/** What the sources and resolvers share. Not public API. */
@NullMarked
package dev.plimsoll.k8s.internal;

import org.jspecify.annotations.NullMarked;
