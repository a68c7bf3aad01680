/** How users name objects, and how tables show them. */
@NullMarked
package dev.plimsoll.reports.internal.operand;

import org.jspecify.annotations.NullMarked;
