/** The arithmetic of requests and limits. Not public API. */
@NullMarked
package dev.plimsoll.k8s.internal.resources;

import org.jspecify.annotations.NullMarked;
