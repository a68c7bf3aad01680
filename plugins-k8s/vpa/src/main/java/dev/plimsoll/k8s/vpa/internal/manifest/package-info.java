/** Whether the API server would take a VPA's manifest as it is written. Not public API. */
@NullMarked
package dev.plimsoll.k8s.vpa.internal.manifest;

import org.jspecify.annotations.NullMarked;
