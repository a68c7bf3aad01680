/** What the page asks of a store, beyond its reports. */
@NullMarked
package dev.plimsoll.storage.internal.page;

import org.jspecify.annotations.NullMarked;
