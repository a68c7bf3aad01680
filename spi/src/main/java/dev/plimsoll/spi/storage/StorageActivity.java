package dev.plimsoll.spi.storage;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * The writes to a store in the last interval that was sampled, and where its size is heading.
 * Immutable. Core implements it and the interfaces within it; methods may be added.
 */
public interface StorageActivity {
  /** Returns when the interval ended. */
  Instant time();

  /**
   * Returns an amount of this interval as an amount a second. There is none before the first
   * interval, or if the picture was behind, since a backlog says nothing of the present rate.
   */
  OptionalDouble perSecond(long amount);

  /** Returns the writes to each pair of resource and namespace. */
  Map<KeyPlace, Writes> byPlace();

  /** Returns the writes to each of the interval's first 100,000 keys, the most frequent first. */
  List<WrittenKey> byKey();

  /** Returns the writes to each resource that has keys, since sampling began. */
  Map<String, Writes> totalsByResource();

  /**
   * Returns when the store would reach its quota if it went on growing as it has. History that the
   * next compaction will drop is not growth. There is no figure if it is not growing, if its size
   * or its quota is not known, or if that is over 1,000 times as far off as it has been watched.
   */
  OptionalLong secondsToQuota();

  /**
   * Returns the store's size at up to 128 times since sampling began, evenly spread and oldest
   * first. That is the largest member's, or that of the keys and values where members are not
   * known.
   */
  List<Size> trend();

  /** A store's size at one time. */
  interface Size {
    /** Returns when. */
    Instant time();

    /** Returns how large. */
    long bytes();
  }

  /**
   * An amount of writing.
   *
   * @param count the puts and deletes
   * @param bytes the value bytes that the puts wrote
   */
  record Writes(long count, long bytes) {
    /** No writes. */
    public static final Writes NONE = new Writes(0, 0);

    /** Returns both amounts together. */
    public Writes plus(Writes other) {
      return new Writes(count + other.count, bytes + other.bytes);
    }
  }

  /** The writes to one key. */
  interface WrittenKey {
    /** Returns a copy of the key, which need not be text. */
    byte[] key();

    /** Returns what the key belongs to. */
    KeyPlace place();

    /** Returns its writes. */
    Writes writes();
  }
}
