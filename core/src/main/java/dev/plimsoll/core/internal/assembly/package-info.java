/** Finds plugins, wires core's services, and starts and stops them. Not public API. */
@NullMarked
package dev.plimsoll.core.internal.assembly;

import org.jspecify.annotations.NullMarked;
