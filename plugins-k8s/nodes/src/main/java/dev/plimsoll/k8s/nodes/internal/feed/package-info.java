/** What relates to a pod: by ownership and by selector, never by name. Not public API. */
@NullMarked
package dev.plimsoll.k8s.nodes.internal.feed;

import org.jspecify.annotations.NullMarked;
