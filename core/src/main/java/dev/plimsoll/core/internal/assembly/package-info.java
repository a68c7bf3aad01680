/** Chooses the sources, wires core's services, and starts them. Not public API. */
@NullMarked
package dev.plimsoll.core.internal.assembly;

import org.jspecify.annotations.NullMarked;
