/** Runs during the build, and is left out of the jar. */
@NullMarked
package dev.plimsoll.formats.internal.build;

import org.jspecify.annotations.NullMarked;
