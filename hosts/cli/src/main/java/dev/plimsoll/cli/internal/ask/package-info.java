/** The command that puts a plugin's own question. */
@NullMarked
package dev.plimsoll.cli.internal.ask;

import org.jspecify.annotations.NullMarked;
