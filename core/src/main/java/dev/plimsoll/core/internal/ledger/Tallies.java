package dev.plimsoll.core.internal.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The sums for each place and each resource. Both go when nothing is left in them. */
final class Tallies {
  /** Past this many places, which only a layout that misreads keys reaches, the rest are other. */
  static final int MOST_PLACES = 1_000_000;

  /** One place's sums, and those of its resource. Records refer to it by number. */
  record Tally(int number, KeyPlace place, Counters own, Counters resource) {
    void resize(long valueChange) {
      own.resize(valueChange);
      resource.resize(valueChange);
    }
  }

  private final KeyLayout layout;
  private final Map<String, Counters> resources = new ConcurrentHashMap<>();
  private final Map<KeyPlace, Tally> byPlace = new HashMap<>();
  private final List<@Nullable Tally> byNumber = new ArrayList<>();
  private final Deque<Integer> freeNumbers = new ArrayDeque<>();

  Tallies(KeyLayout layout) {
    this.layout = layout;
  }

  Tally get(int number) {
    return requireNonNull(byNumber.get(number));
  }

  /** Returns the tally that a key belongs in; the caller must add to it. */
  Tally classify(byte[] key) {
    KeyPlace place = layout.place(key);
    Tally tally = byPlace.get(place);
    return tally != null
        ? tally
        : byPlace.computeIfAbsent(
            byPlace.size() < MOST_PLACES ? place : KeyPlace.OTHER, this::open);
  }

  private Tally open(KeyPlace place) {
    if (freeNumbers.isEmpty()) {
      freeNumbers.push(byNumber.size());
      byNumber.add(null);
    }
    Counters resource = resources.computeIfAbsent(place.resource(), name -> new Counters());
    Tally tally = new Tally(freeNumbers.pop(), place, new Counters(), resource);
    byNumber.set(tally.number, tally);
    return tally;
  }

  void add(
      Tally tally, int objects, int unsized, long keyBytes, long valueBytes, long historyBytes) {
    tally.own.add(objects, unsized, keyBytes, valueBytes, historyBytes);
    tally.resource.add(objects, unsized, keyBytes, valueBytes, historyBytes);
    if (tally.own.isEmpty()) {
      byPlace.remove(tally.place);
      byNumber.set(tally.number, null);
      freeNumbers.push(tally.number);
      if (tally.resource.isEmpty()) {
        resources.remove(tally.place.resource());
      }
    }
  }

  /** The one method that any thread may call at any time. */
  Usage ofResource(String resource, boolean withHistory) {
    Counters counters = resources.get(resource);
    return counters == null ? Sums.zero(withHistory) : counters.read(withHistory);
  }

  Map<KeyPlace, Usage> byPlace(boolean withHistory) {
    return byPlace.values().stream()
        .collect(toMap(Tally::place, tally -> tally.own.read(withHistory)));
  }
}
