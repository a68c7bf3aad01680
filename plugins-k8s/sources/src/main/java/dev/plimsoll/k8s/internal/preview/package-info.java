/** What a cluster would hold once some manifests had been applied to it. */
@NullMarked
package dev.plimsoll.k8s.internal.preview;

import org.jspecify.annotations.NullMarked;
