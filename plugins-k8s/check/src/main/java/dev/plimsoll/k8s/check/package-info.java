/** What is wrong with a cluster, as the other features find it. */
@NullMarked
package dev.plimsoll.k8s.check;

import org.jspecify.annotations.NullMarked;
