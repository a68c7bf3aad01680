/**
 * Wraps all that a plugin hands over, so that the rest of core can trust it: a wrapper never
 * returns null, and throws only what names the plugin or what the plugin meant to throw. Not public
 * API.
 */
@NullMarked
package dev.plimsoll.core.internal.guard;

import org.jspecify.annotations.NullMarked;
