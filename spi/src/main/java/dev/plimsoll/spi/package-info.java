/** What every plugin starts from: its entry point, its settings and its failures. */
@NullMarked
package dev.plimsoll.spi;

import org.jspecify.annotations.NullMarked;
