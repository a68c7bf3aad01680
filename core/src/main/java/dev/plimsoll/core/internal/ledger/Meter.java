package dev.plimsoll.core.internal.ledger;

import static java.util.Comparator.comparingLong;

import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageActivity.Writes;
import dev.plimsoll.spi.storage.StorageActivity.WrittenKey;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts writes by place and by key. The ledger's writer counts while any thread takes. */
final class Meter implements AutoCloseable {
  private static final int MOST_KEYS = 100_000;

  private final Consumer<Meter> onClose;
  private Map<KeyPlace, Writes> byPlace = new HashMap<>();
  private Map<OneKey, OneKey> byKey = new HashMap<>();

  Meter(Consumer<Meter> onClose) {
    this.onClose = onClose;
  }

  synchronized void count(byte[] key, KeyPlace place, int valueBytes) {
    byPlace.merge(place, new Writes(1, valueBytes), Writes::plus);
    OneKey fresh = new OneKey(key.clone(), place);
    OneKey counted =
        byKey.size() < MOST_KEYS ? byKey.computeIfAbsent(fresh, same -> same) : byKey.get(fresh);
    if (counted != null) {
      counted.count++;
      counted.bytes += valueBytes;
    }
  }

  /** Returns what was counted since the last call, and starts again from nothing. */
  synchronized Reading take() {
    Reading reading =
        new Reading(Collections.unmodifiableMap(byPlace), List.copyOf(byKey.values()));
    byPlace = new HashMap<>();
    byKey = new HashMap<>();
    return reading;
  }

  @Override
  public void close() {
    onClose.accept(this);
  }

  /** The writes of one interval. */
  record Reading(Map<KeyPlace, Writes> byPlace, List<OneKey> keys) {
    List<WrittenKey> byKey() {
      return List.copyOf(
          keys.stream()
              .sorted(
                  comparingLong((OneKey key) -> -key.count)
                      .thenComparingLong(key -> -key.bytes)
                      .thenComparing(Comparator.naturalOrder()))
              .toList());
    }
  }

  /** It equals another of its key, and no longer changes once its interval has been taken. */
  static final class OneKey implements WrittenKey, Comparable<OneKey> {
    private final byte[] key;
    private final KeyPlace place;
    private long count;
    private long bytes;

    OneKey(byte[] key, KeyPlace place) {
      this.key = key;
      this.place = place;
    }

    @Override
    public byte[] key() {
      return key.clone();
    }

    @Override
    public KeyPlace place() {
      return place;
    }

    @Override
    public Writes writes() {
      return new Writes(count, bytes);
    }

    @Override
    public int compareTo(OneKey other) {
      return Arrays.compare(key, other.key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof OneKey that && Arrays.equals(key, that.key);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(key);
    }
  }
}
