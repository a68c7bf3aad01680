/** How a plugin tells the metadata feed which objects matter to a pod. */
@NullMarked
package dev.plimsoll.spi.feed;

import org.jspecify.annotations.NullMarked;
