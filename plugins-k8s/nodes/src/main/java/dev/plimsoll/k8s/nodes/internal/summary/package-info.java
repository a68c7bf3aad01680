/** Node summaries, and the sources of usage. Not public API. */
@NullMarked
package dev.plimsoll.k8s.nodes.internal.summary;

import org.jspecify.annotations.NullMarked;
