/** What only Plimsoll's own tests use. Not public API. */
@NullMarked
package dev.plimsoll.testkit.internal;

import org.jspecify.annotations.NullMarked;
