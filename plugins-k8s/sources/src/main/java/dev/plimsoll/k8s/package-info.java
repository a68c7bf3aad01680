/** The plugin that reads Kubernetes objects and answers questions about them. */
@NullMarked
package dev.plimsoll.k8s;

import org.jspecify.annotations.NullMarked;
