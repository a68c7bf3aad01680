package dev.plimsoll.core;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/**
 * What the key-value store holds. Thread-safe. Until there is a first picture, the methods that
 * give figures throw {@link PlimsollException}: "could not look" never reads as "nothing there".
 * Core implements it; methods may be added.
 */
public interface Storage {
  /** Returns whether the picture is current. */
  SourceStatus status();

  /** Returns how much of a full read is done, from 0 to 1, while one is under way. */
  OptionalDouble progress();

  /**
   * Waits for the first picture, and returns false if the time runs out first.
   *
   * @throws PlimsollException if the source failed before it gave one
   */
  boolean awaitPicture(Duration timeout);

  /**
   * Returns one resource's figures, in constant time and without holding up writers. While reads
   * and writes of one resource both come without a break, each read waits up to 20 microseconds.
   */
  Usage of(String resource);

  /** Returns all figures at one instant. Writers wait meanwhile: a step for each place. */
  default StorageReport report() {
    return report(place -> true);
  }

  /** Like {@link #report()}, with only some places in the breakdowns. Totals still cover all. */
  StorageReport report(Predicate<KeyPlace> filter);

  /**
   * Returns the first keys in an order, ties broken by key. Where history is known, deleted keys
   * that still have some are among them. Writers wait meanwhile: a step for each key.
   */
  List<KeyUsage> keys(Predicate<KeyPlace> filter, Comparator<Usage> order, int limit);

  /** Starts counting writes, which slows each a little until the meter is closed. */
  WriteMeter meterWrites();
}
