package dev.plimsoll.benchmarks.process;

import java.util.List;
import java.util.concurrent.Callable;

/**
 * One side of a row.
 *
 * @param needs the commands that must have run their rounds before the value is asked for
 */
record Figure(List<Timed> needs, Callable<Double> value) {
  static Figure target(double value) {
    return once(() -> value);
  }

  /** Returns a figure that is measured once, after all the rounds. */
  static Figure once(Callable<Double> measure) {
    return new Figure(List.of(), measure);
  }

  Figure plus(double more) {
    return new Figure(needs, () -> value.call() + more);
  }
}
