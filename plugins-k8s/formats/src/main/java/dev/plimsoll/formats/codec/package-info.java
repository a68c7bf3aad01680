/**
 * Decoders for what Kubernetes stores and serves. They are shared by the plugins, and are not API.
 */
@NullMarked
package dev.plimsoll.formats.codec;

import org.jspecify.annotations.NullMarked;
