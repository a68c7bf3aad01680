/** Listers over dumps and manifests. Not public API. */
@NullMarked
package dev.plimsoll.k8s.internal.files;

import org.jspecify.annotations.NullMarked;
