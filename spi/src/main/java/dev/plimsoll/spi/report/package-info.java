/** Reports: one declaration gives a command, a route, gauges and a table on the page. */
@NullMarked
package dev.plimsoll.spi.report;

import org.jspecify.annotations.NullMarked;
