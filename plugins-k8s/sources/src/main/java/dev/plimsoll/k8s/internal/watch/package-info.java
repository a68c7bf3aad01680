/**
 * Lists and watches on the API server. fabric8's informers are not used: they decode whole objects,
 * hold whole lists, and can stop for good while claiming to be synced. Not public API.
 */
@NullMarked
package dev.plimsoll.k8s.internal.watch;

import org.jspecify.annotations.NullMarked;
