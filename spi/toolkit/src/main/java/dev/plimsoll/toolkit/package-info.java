/** What several of Plimsoll's modules need. It is not API, and may change in any release. */
@NullMarked
package dev.plimsoll.toolkit;

import org.jspecify.annotations.NullMarked;
