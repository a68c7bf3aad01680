/** The report on nodes. */
@NullMarked
package dev.plimsoll.k8s.nodes.internal.report;

import org.jspecify.annotations.NullMarked;
