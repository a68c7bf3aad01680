/** How Kubernetes lays out its keys and encodes its objects. */
@NullMarked
package dev.plimsoll.formats;

import org.jspecify.annotations.NullMarked;
