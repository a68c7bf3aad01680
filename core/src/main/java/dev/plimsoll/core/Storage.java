package dev.plimsoll.core;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.StorageReader;
import java.time.Duration;
import java.util.OptionalDouble;

/**
 * What the key-value store holds, with what only a host needs. Thread-safe. Core implements it;
 * methods may be added.
 */
public interface Storage extends StorageReader {
  /** Returns how much of a full read is done, from 0 to 1, while one is under way. */
  OptionalDouble progress();

  /**
   * Waits for the first picture, and returns false if the time runs out first.
   *
   * @throws PlimsollException if the source failed before it gave one
   */
  boolean awaitPicture(Duration timeout);

  /**
   * Starts to provide {@link #activity}, which is what gives reports their rates.
   *
   * @param interval how often the host means to take a sample
   */
  ActivitySampler sampleActivity(Duration interval);
}
