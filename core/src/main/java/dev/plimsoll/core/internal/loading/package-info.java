/**
 * Finds plugins, on the class path and in folders, and checks them against each other. Not public
 * API.
 */
@NullMarked
package dev.plimsoll.core.internal.loading;

import org.jspecify.annotations.NullMarked;
