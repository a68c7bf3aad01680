/** What Plimsoll keeps working. It has tests, and no code of its own. */
@NullMarked
package dev.plimsoll.compatibility;

import org.jspecify.annotations.NullMarked;
