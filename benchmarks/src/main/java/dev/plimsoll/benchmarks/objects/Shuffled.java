package dev.plimsoll.benchmarks.objects;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Goes round things that were made beforehand, in a random order. */
final class Shuffled<T> {
  private final List<T> things;
  private int next;

  /** Makes them in the order of use, so that fetching one costs next to nothing. */
  Shuffled(int count, IntFunction<T> make) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(order, new Random(1));
    things = order.stream().map(make::apply).toList();
  }

  T next() {
    next = next + 1 == things.size() ? 0 : next + 1;
    return things.get(next);
  }
}
