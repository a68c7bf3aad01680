/** The reports on what a store holds, how that changed, and what can go. */
@NullMarked
package dev.plimsoll.storage;

import org.jspecify.annotations.NullMarked;
