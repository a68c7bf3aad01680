/** What the features' reports share: operands, references, and the survey of nodes. */
@NullMarked
package dev.plimsoll.k8s.model.report;

import org.jspecify.annotations.NullMarked;
