/** The archives as a user gets them. It has tests, and no code of its own. */
@NullMarked
package dev.plimsoll.distribution;

import org.jspecify.annotations.NullMarked;
