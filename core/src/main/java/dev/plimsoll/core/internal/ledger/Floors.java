package dev.plimsoll.core.internal.ledger;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * The revisions up to which it is settled which keys exist. A change at or below a key's floor
 * cannot make it exist, so a deleted key need be remembered only until its floor passes the delete.
 */
final class Floors {
  private final Map<ByteBuffer, Long> listedByPrefix = new HashMap<>();
  private long caughtUp;
  private long highest;

  /** Notes that every change up to the revision has been reported, for all keys. */
  void caughtUp(long revision) {
    caughtUp = Math.max(caughtUp, revision);
    highest = Math.max(highest, revision);
  }

  /** Notes that a key set for this prefix has been applied. */
  void listed(byte[] prefix, long revision) {
    listedByPrefix.merge(ByteBuffer.wrap(prefix), revision, Math::max);
    highest = Math.max(highest, revision);
  }

  long caughtUp() {
    return caughtUp;
  }

  /**
   * Returns whether the key's floor is at or above the revision. For a recent one this is quick.
   */
  boolean settles(byte[] key, long revision) {
    return revision <= highest && revision <= of(key);
  }

  /** Returns whether a key set as new as the revision has covered the key's prefix. */
  boolean listedSince(byte[] key, long revision) {
    return revision <= highest && revision <= listed(key);
  }

  long of(byte[] key) {
    return Math.max(caughtUp, listed(key));
  }

  private long listed(byte[] key) {
    long newest = 0;
    for (Map.Entry<ByteBuffer, Long> entry : listedByPrefix.entrySet()) {
      int length = entry.getKey().capacity();
      if (length <= key.length && entry.getKey().equals(ByteBuffer.wrap(key, 0, length))) {
        newest = Math.max(newest, entry.getValue());
      }
    }
    return newest;
  }
}
