/** Merges and checks settings. Not public API. */
@NullMarked
package dev.plimsoll.core.internal.settings;

import org.jspecify.annotations.NullMarked;
