/** Whether the API server would take a VPA's manifest as it is written. Not public API. */
@NullMarked
package dev.plimsoll.k8s.internal.vpa.manifest;

import org.jspecify.annotations.NullMarked;
