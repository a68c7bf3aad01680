/** Filters, sorts and cuts a list for the page. */
@NullMarked
package dev.plimsoll.toolkit.paging;

import org.jspecify.annotations.NullMarked;
