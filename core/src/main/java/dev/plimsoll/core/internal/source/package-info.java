/** What the ledger and the object store share. Not public API. */
@NullMarked
package dev.plimsoll.core.internal.source;

import org.jspecify.annotations.NullMarked;
