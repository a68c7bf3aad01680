/** What an API server would say of its types, for sources that have no server to ask. */
@NullMarked
package dev.plimsoll.formats.types;

import org.jspecify.annotations.NullMarked;
