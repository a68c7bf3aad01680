/** Streams the files out of archives and compressed files, within limits. */
@NullMarked
package dev.plimsoll.formats.archive;

import org.jspecify.annotations.NullMarked;
