/** Writes any result in every format, for the command line and the server alike. It is not API. */
@NullMarked
package dev.plimsoll.render;

import org.jspecify.annotations.NullMarked;
