package dev.plimsoll.core.internal.ledger;

import static java.util.Comparator.comparingLong;

import dev.plimsoll.core.WriteMeter;
import dev.plimsoll.spi.storage.KeyPlace;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Counts writes by place and by key. The ledger's writer counts while any thread takes. */
final class Meter implements WriteMeter {
  private static final int MOST_KEYS = 100_000;

  private final Consumer<Meter> onClose;
  private Map<KeyPlace, Writes> byPlace = new HashMap<>();
  private Map<ByteBuffer, OneKey> byKey = new HashMap<>();

  Meter(Consumer<Meter> onClose) {
    this.onClose = onClose;
  }

  synchronized void count(byte[] key, KeyPlace place, int valueBytes) {
    Writes write = new Writes(1, valueBytes);
    byPlace.merge(place, write, Writes::plus);
    ByteBuffer copy = ByteBuffer.wrap(key.clone());
    if (byKey.size() < MOST_KEYS || byKey.containsKey(copy)) {
      byKey.merge(
          copy,
          new OneKey(copy, place, write),
          (sum, one) -> new OneKey(sum.bytes, place, sum.writes.plus(write)));
    }
  }

  @Override
  public synchronized Reading take() {
    Reading reading = new Interval(Collections.unmodifiableMap(byPlace), byKey.values());
    byPlace = new HashMap<>();
    byKey = new HashMap<>();
    return reading;
  }

  @Override
  public void close() {
    onClose.accept(this);
  }

  private record Interval(Map<KeyPlace, Writes> byPlace, Collection<OneKey> keys)
      implements Reading {
    @Override
    public List<KeyWrites> byKey() {
      return List.copyOf(
          keys.stream()
              .sorted(
                  comparingLong((OneKey key) -> -key.writes.count())
                      .thenComparingLong(key -> -key.writes.bytes())
                      .thenComparing(OneKey::bytes))
              .toList());
    }
  }

  private record OneKey(ByteBuffer bytes, KeyPlace place, Writes writes) implements KeyWrites {
    @Override
    public byte[] key() {
      byte[] key = new byte[bytes.capacity()];
      bytes.get(0, key);
      return key;
    }
  }
}
