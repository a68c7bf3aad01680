package dev.plimsoll.core.internal.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The sums for each place and each resource. A sum is dropped when its last record is. */
final class Tallies {
  /** Further places count as {@code (other)}. Only a layout that misreads keys has this many. */
  static final int MOST_PLACES = 1_000_000;

  /** A record has one byte for the length that it shares. */
  private static final int LONGEST_STEM = 255;

  /** The sums that any thread may read without a lock, kept away from what else a write touches. */
  record ByResource(Map<String, Counters> counters, boolean withHistory) {
    Usage of(String resource) {
      Counters found = counters.get(resource);
      return found == null ? Sums.zero(withHistory) : found.read(withHistory);
    }
  }

  final ByResource byResource;
  private final KeyLayout layout;
  private final Map<KeyPlace, Tally> byPlace = new HashMap<>();
  private final Deque<Integer> freeNumbers = new ArrayDeque<>();
  private @Nullable Tally[] byNumber = new Tally[16];

  Tallies(KeyLayout layout, boolean withHistory) {
    this.layout = layout;
    byResource = new ByResource(new ConcurrentHashMap<>(), withHistory);
  }

  Tally get(int number) {
    return requireNonNull(byNumber[number]);
  }

  /** Returns the tally that a key belongs in. The caller must add a record to it. */
  Tally classify(byte[] key) {
    KeyPlace place = layout.place(key);
    Tally tally = byPlace.get(place);
    return tally != null
        ? tally
        : byPlace.computeIfAbsent(
            byPlace.size() < MOST_PLACES ? place : KeyPlace.OTHER, absent -> open(absent, key));
  }

  private Tally open(KeyPlace place, byte[] firstKey) {
    int number = freeNumbers.isEmpty() ? byPlace.size() : freeNumbers.pop();
    if (number == byNumber.length) {
      byNumber = Arrays.copyOf(byNumber, 2 * number);
    }
    Counters resource =
        byResource.counters.computeIfAbsent(place.resource(), name -> new Counters());
    resource.places++;
    byte[] stem = Arrays.copyOf(firstKey, Math.min(firstKey.length, LONGEST_STEM));
    Tally tally = new Tally(number, place, resource, stem);
    byNumber[number] = tally;
    return tally;
  }

  void retain(Tally tally) {
    tally.records++;
  }

  void release(Tally tally) {
    if (--tally.records == 0) {
      byPlace.remove(tally.place);
      byNumber[tally.number] = null;
      freeNumbers.push(tally.number);
      if (--tally.resource.places == 0) {
        byResource.counters.remove(tally.place.resource());
      }
    }
  }

  Map<KeyPlace, Usage> byPlace() {
    return byPlace.values().stream()
        .filter(tally -> !tally.isEmpty())
        .collect(toMap(tally -> tally.place, tally -> tally.read(byResource.withHistory)));
  }
}
