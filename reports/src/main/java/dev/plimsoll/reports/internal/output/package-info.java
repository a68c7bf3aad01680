/**
 * Results as tables, JSON, YAML and CSV, in each of which a cluster's text stays text. Not public
 * API.
 */
@NullMarked
package dev.plimsoll.reports.internal.output;

import org.jspecify.annotations.NullMarked;
