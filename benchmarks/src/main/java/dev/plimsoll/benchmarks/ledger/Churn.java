package dev.plimsoll.benchmarks.ledger;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Replaces every key by a new one, in random order, and then those by the first again. */
final class Churn {
  /** A key to delete, then one to insert, and so on. */
  private final byte[][] names;

  private int next;
  private long revision = 2;

  Churn(int keys) {
    Random random = new Random(1);
    List<Integer> order = new ArrayList<>(IntStream.range(0, keys).boxed().toList());
    names = new byte[4 * keys][];
    int at = 0;
    for (int leaving : List.of(0, keys)) {
      Collections.shuffle(order, random);
      for (int n : order) {
        names[at++] = Keys.of(n + leaving);
        names[at++] = Keys.of(n + keys - leaving);
      }
    }
  }

  void replaceOne(Sizes sizes) {
    sizes.delete(names[next], revision++);
    sizes.put(names[next + 1], Keys.USUAL_BYTES, revision++);
    next = next + 2 == names.length ? 0 : next + 2;
  }
}
