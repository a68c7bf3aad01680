/** The ranking of findings, and their report. */
@NullMarked
package dev.plimsoll.k8s.check.internal;

import org.jspecify.annotations.NullMarked;
