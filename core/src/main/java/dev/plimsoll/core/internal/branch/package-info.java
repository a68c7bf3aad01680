/** Questions that see the cluster through a scope: those about given objects, and watches. */
@NullMarked
package dev.plimsoll.core.internal.branch;

import org.jspecify.annotations.NullMarked;
