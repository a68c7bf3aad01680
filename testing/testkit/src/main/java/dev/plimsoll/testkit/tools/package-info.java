/** What only Plimsoll's own tests use. Not public API. */
@NullMarked
package dev.plimsoll.testkit.tools;

import org.jspecify.annotations.NullMarked;
