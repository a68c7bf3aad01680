package dev.plimsoll.spi.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.PlimsollException;

/**
 * Takes what a source, or a host with lists and watches of its own, has seen.
 *
 * <p>Any thread may call, and changes may come late, twice or out of order: for each key the newest
 * revision wins. Revisions are positive. Keys are copied, so arrays may be reused.
 *
 * <p>A deleted key is remembered, so that a stale list cannot revive it, until {@link #caughtUp} or
 * a {@link KeySet} covers its revision. A feed that uses neither keeps every deleted key. Core
 * implements it; methods may be added.
 */
public interface StorageSink {
  /** Reports that the key was given a value of this size at this revision. */
  void put(byte[] key, int valueBytes, long revision);

  /** Like {@link #put(byte[], int, long)}, for a key in UTF-8. */
  default void put(String key, int valueBytes, long revision) {
    put(key.getBytes(UTF_8), valueBytes, revision);
  }

  /** Reports that the key was deleted at this revision. */
  void delete(byte[] key, long revision);

  /** Like {@link #delete(byte[], long)}, for a key in UTF-8. */
  default void delete(String key, long revision) {
    delete(key.getBytes(UTF_8), revision);
  }

  /** Reports many changes, which is faster than one at a time. The batch may be reused after. */
  void apply(ChangeBatch batch);

  /**
   * Reports which keys exist at a revision. Older keys that the set lacks are dropped, and keys
   * that only the set has are counted, with their size unknown.
   */
  void reconcile(KeySet keys);

  /**
   * Has the source asked for its keys now and then every {@code storage.key-interval}, on a
   * background thread. It replaces the source that was given under the same name.
   */
  void keySource(String name, KeySource source);

  /** Starts over from a list of all keys, as after a compaction or a restore. */
  Reload reload();

  /**
   * Starts over from every revision that the store retains, oldest first. Values that a later one
   * supersedes or deletes are counted as history.
   */
  Reload replay();

  /** Says that every change up to this revision has been reported, and that no more are overdue. */
  void caughtUp(long revision);

  /** Says that the picture lags the store, until the next {@link #caughtUp} or commit. */
  void behind(String why);

  /** Says that the store cannot be read. If there is no picture yet, whoever waits gets this. */
  void failed(PlimsollException cause);

  /** Reports what is known of the store beyond its keys, in place of what was reported before. */
  void describe(StoreFacts facts);
}
