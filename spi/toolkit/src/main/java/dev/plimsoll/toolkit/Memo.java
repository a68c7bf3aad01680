package dev.plimsoll.toolkit;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/*
 * Remembers recent results of a pure function, since replicas ask for the same ones.
 *
 * Any thread may ask. The table is fixed, and keeps the last key under each hash. Entries are
 * immutable, so a race only loses one. A key holds all that its result depends on, so no entry is
 * ever stale. A call that throws is not remembered.
 */
public final class Memo<K, V> {
  private record Entry<K, V>(int hash, K key, V value) {}

  private final @Nullable Entry<K, V>[] recent;

  @SuppressWarnings("unchecked") // The array never leaves this class.
  public Memo(int slots) {
    recent = (Entry<K, V>[]) new Entry<?, ?>[slots];
  }

  /** Returns what the function makes of the key, or made of an equal one. */
  public V get(K key, Function<K, V> function) {
    int hash = key.hashCode();
    int slot = (int) ((Integer.toUnsignedLong(hash * 0x9E3779B9) * recent.length) >>> Integer.SIZE);
    Entry<K, V> known = recent[slot];
    if (known == null || known.hash != hash || !known.key.equals(key)) {
      known = new Entry<>(hash, key, function.apply(key));
      recent[slot] = known;
    }
    return known.value;
  }
}
