/** The capacity reports: groups of nodes or pods, pending pods, and drains. Not public API. */
@NullMarked
package dev.plimsoll.reports.internal.capacity;

import org.jspecify.annotations.NullMarked;
