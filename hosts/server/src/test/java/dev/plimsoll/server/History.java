package dev.plimsoll.server;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The values that were written to one field, to judge an answer by. Thread-safe. */
final class History {
  static final long ABSENT = -1;

  private record Acknowledged(int index, long time) {}

  private final List<Long> sent = new CopyOnWriteArrayList<>();
  private final List<Acknowledged> acknowledged = new CopyOnWriteArrayList<>();

  /** Makes a write. One that throws may or may not have been applied. */
  synchronized void write(long value, Runnable request) {
    sent.add(value);
    request.run();
    acknowledged.add(new Acknowledged(sent.size() - 1, System.nanoTime()));
  }

  /** Returns whether the field may have had the value at any moment since this {@code nanoTime}. */
  boolean mayHaveHeld(long value, long since) {
    int oldest =
        acknowledged.stream()
            .filter(write -> write.time - since < 0)
            .mapToInt(Acknowledged::index)
            .max()
            .orElse(0);
    return sent.lastIndexOf(value) >= oldest;
  }
}
