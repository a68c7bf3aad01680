package dev.plimsoll.benchmarks.ledger;

import java.util.Arrays;
import java.util.Random;

/** A full store, and writes to it that were worked out beforehand and lie in memory in order. */
final class Updates implements AutoCloseable {
  static final int BATCH = 500;

  private final Sizes sizes;
  private final byte[][] names;
  private final int[] valueBytes;
  private int next;
  private long revision = 2;

  Updates(Subject subject, int keys, KeyChoice access) {
    sizes = subject.holding(keys);
    Random random = new Random(1);
    int length = (2 * keys / BATCH + 1) * BATCH;
    names = new byte[length][];
    Arrays.setAll(names, i -> Keys.of(access.next(keys, random)));
    valueBytes = random.ints(length, Keys.USUAL_BYTES / 2, 2 * Keys.USUAL_BYTES).toArray();
  }

  Sizes sizes() {
    return sizes;
  }

  void writeOne() {
    sizes.put(names[next], valueBytes[next], revision++);
    next = next + 1 == names.length ? 0 : next + 1;
  }

  void writeBatch() {
    sizes.putAll(names, valueBytes, next, BATCH, revision);
    revision += BATCH;
    next = (next + BATCH) % names.length;
  }

  @Override
  public void close() {
    sizes.close();
  }
}
