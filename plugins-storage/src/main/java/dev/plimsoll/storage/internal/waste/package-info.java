/** What could be deleted from a store: the rules, and the report of them. */
@NullMarked
package dev.plimsoll.storage.internal.waste;

import org.jspecify.annotations.NullMarked;
