/** The plugin that reads etcd. */
@NullMarked
package dev.plimsoll.etcd;

import org.jspecify.annotations.NullMarked;
