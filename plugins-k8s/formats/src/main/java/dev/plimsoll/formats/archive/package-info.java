/** Streams the files out of archives and compressed files, within limits. */
@NullMarked
package dev.plimsoll.formats.internal.archive;

import org.jspecify.annotations.NullMarked;
