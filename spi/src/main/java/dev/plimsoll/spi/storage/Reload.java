package dev.plimsoll.spi.storage;

/**
 * A new picture, built aside by one thread. Readers see the old one until {@link #commit}, which
 * discards it along with changes reported to the sink meanwhile. To give up, drop the reference.
 * Core implements it; methods may be added.
 */
public interface Reload {
  /** Adds a key's value, and returns whether the key already had one. */
  boolean put(byte[] key, int valueBytes, long revision);

  /** Deletes a key, and returns whether it had a value. */
  boolean delete(byte[] key, long revision);

  /** Says how much of the work is done, in any unit, for a progress display. */
  void progress(long done, long total);

  /** Makes this the picture, whole and current at the revision, which may be below the old one. */
  void commit(long revision);

  /** Makes this the picture, whole at the revision, though the store may have moved on since. */
  void commitBehind(long revision, String why);
}
