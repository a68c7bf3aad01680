/** The {@code plimsoll} command. Its flags and output are public; its classes are not. */
@NullMarked
package dev.plimsoll.cli;

import org.jspecify.annotations.NullMarked;
