package dev.plimsoll.spi.storage;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Projection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What the key-value store holds. Thread-safe. Until there is a first picture, the methods that
 * give figures throw {@link PlimsollException}: "could not look" never reads as "nothing there".
 * Core implements it; methods may be added.
 */
public interface StorageReader {
  /** Returns whether the picture is current. */
  SourceStatus status();

  /** Returns which cluster is read. */
  ClusterRef cluster();

  /**
   * Returns one resource's figures, in constant time and without holding up writers. While reads
   * and writes of one resource both come without a break, each read waits up to 20 microseconds.
   */
  Usage of(String resource);

  /** Returns all figures at one instant. Writers wait meanwhile: a step for each place. */
  default StorageSummary report() {
    return report(place -> true);
  }

  /** Like {@link #report()}, with only some places in the breakdowns. Totals still cover all. */
  StorageSummary report(Predicate<KeyPlace> filter);

  /**
   * Returns the first keys in an order, ties broken by key. Where history is known, deleted keys
   * that still have some are among them. Writers wait meanwhile: a step for each key.
   */
  List<StoredKey> keys(Predicate<KeyPlace> filter, Comparator<Usage> order, int limit);

  /**
   * Visits the same keys in no order, without keeping them. Writers wait meanwhile, so the visitor
   * should be quick.
   */
  void forEachKey(Predicate<KeyPlace> filter, Consumer<StoredKey> visitor);

  /** Returns one key's figures, if it has a value. */
  Optional<StoredKey> key(byte[] key);

  /**
   * Reads the stored values afresh from the source, which may take as long as the first read did.
   *
   * @return for each resource whose values were left out, why
   * @see StorageSource#readValues
   */
  Map<String, PlimsollException> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor);

  /** Returns what was written lately, if the host is sampling that. */
  Optional<StorageActivity> activity();
}
