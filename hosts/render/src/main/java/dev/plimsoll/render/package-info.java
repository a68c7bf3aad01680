/** Writes any result in every format, for the command line and the server alike. It is not API. */
@NullMarked
package dev.plimsoll.render.internal;

import org.jspecify.annotations.NullMarked;
