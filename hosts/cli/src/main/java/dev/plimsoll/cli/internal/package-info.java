/** What all commands share: options, settings, and the way failures end. Not public API. */
@NullMarked
package dev.plimsoll.cli.internal;

import org.jspecify.annotations.NullMarked;
