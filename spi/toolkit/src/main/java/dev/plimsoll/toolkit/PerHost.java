package dev.plimsoll.toolkit;

import dev.plimsoll.spi.Settings;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/**
 * What one host's sources share, where a plugin may serve several hosts. A host is known by its one
 * {@link Settings}. Only the sources keep a value alive, so none outlives its host. Thread-safe.
 *
 * @param <T> what is shared
 */
public final class PerHost<T> {
  private final Map<Settings, WeakReference<T>> values = new WeakHashMap<>();

  /** Returns the host's value, which the factory makes if there is none. */
  public synchronized T of(Settings host, Supplier<T> factory) {
    WeakReference<T> known = values.get(host);
    T value = known == null ? null : known.get();
    if (value == null) {
      value = factory.get();
      values.put(host, new WeakReference<>(value));
    }
    return value;
  }
}
