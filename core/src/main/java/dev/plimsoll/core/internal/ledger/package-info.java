/**
 * The size ledger: a size and a revision for each key, and running sums over them. This is the hot
 * update path, and the one place where core trades plainness for speed. Not public API.
 */
@NullMarked
package dev.plimsoll.core.internal.ledger;

import org.jspecify.annotations.NullMarked;
