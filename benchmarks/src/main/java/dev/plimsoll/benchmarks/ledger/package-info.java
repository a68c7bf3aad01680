/** The size ledger beside kube-apiserver's design. */
@NullMarked
package dev.plimsoll.benchmarks.ledger;

import org.jspecify.annotations.NullMarked;
