/** How full each node is, and which objects matter to it. */
@NullMarked
package dev.plimsoll.k8s.nodes;

import org.jspecify.annotations.NullMarked;
