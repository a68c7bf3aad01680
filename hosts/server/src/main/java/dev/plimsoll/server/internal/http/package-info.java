/** Metrics, health, the JSON API and the page. Not public API. */
@NullMarked
package dev.plimsoll.server.internal.http;

import org.jspecify.annotations.NullMarked;
