package dev.plimsoll.core;

import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageActivity;
import java.util.List;
import java.util.Map;

/**
 * Counts the puts and deletes that change the picture. A reload is not counted. Thread-safe. Core
 * implements it and the interfaces within it; methods may be added.
 */
public interface WriteMeter extends AutoCloseable {
  /** Returns what was counted since the last call, and starts again from nothing. */
  Reading take();

  /** Stops counting. */
  @Override
  void close();

  /** The writes of one interval. */
  interface Reading {
    /** Returns the writes to each pair of resource and namespace. */
    Map<KeyPlace, Writes> byPlace();

    /** Returns the writes to each of the interval's first 100,000 keys, the most frequent first. */
    List<KeyWrites> byKey();
  }

  /** The writes to one key. */
  interface KeyWrites extends StorageActivity.WrittenKey {
    @Override
    Writes writes();
  }

  /**
   * An amount of writing. Any finer count would be a method of {@link Reading}.
   *
   * @param count the puts and deletes
   * @param bytes the value bytes that the puts wrote
   */
  record Writes(long count, long bytes) implements StorageActivity.Writes {
    /** No writes. */
    public static final Writes NONE = new Writes(0, 0);

    /** Returns both amounts together. */
    public Writes plus(Writes other) {
      return new Writes(count + other.count, bytes + other.bytes);
    }
  }
}
