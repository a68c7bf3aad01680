/** The object store: what is declared of each object, indexed and shared. Not public API. */
@NullMarked
package dev.plimsoll.core.internal.objects;

import org.jspecify.annotations.NullMarked;
