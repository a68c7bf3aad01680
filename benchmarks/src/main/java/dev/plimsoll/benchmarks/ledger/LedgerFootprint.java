package dev.plimsoll.benchmarks.ledger;

import dev.plimsoll.benchmarks.measure.Heap;
import java.lang.ref.Reference;

/** Live heap for each key: once filled, and at its highest while every key is replaced 5 times. */
public record LedgerFootprint(double filled, double churned) {
  private static final int ROUNDS = 5;

  public static LedgerFootprint of(Subject subject, int keys) {
    // What classes hold once they are loaded is no key's.
    subject.holding(1).close();
    Churn churn = new Churn(keys);
    long before = Heap.live();
    try (Sizes sizes = subject.holding(keys)) {
      long filled = Heap.live();
      long highest = 0;
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < keys; i++) {
          churn.replaceOne(sizes);
        }
        highest = Math.max(highest, Heap.live());
      }
      return new LedgerFootprint(
          (double) (filled - before) / keys, (double) (highest - before) / keys);
    } finally {
      Reference.reachabilityFence(churn);
    }
  }
}
