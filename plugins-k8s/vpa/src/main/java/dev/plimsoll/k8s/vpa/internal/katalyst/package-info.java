/** Katalyst's VPA, true to its controller but for the defects of its look-ups. Not public API. */
@NullMarked
package dev.plimsoll.k8s.vpa.internal.katalyst;

import org.jspecify.annotations.NullMarked;
