/** Read-only, indexed views of Kubernetes objects, and how a plugin supplies them. */
@NullMarked
package dev.plimsoll.spi.lister;

import org.jspecify.annotations.NullMarked;
