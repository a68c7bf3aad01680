/**
 * For the tests of plugins and hosts: a contract for each SPI, in-memory sources, and real servers.
 */
@NullMarked
package dev.plimsoll.testkit;

import org.jspecify.annotations.NullMarked;
