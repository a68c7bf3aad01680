package dev.plimsoll.core.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Storage;
import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.Usage;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the ledger against a store kept in a plain map, whose news reaches it in any order. */
class LedgerPropertiesTest {
  private static final KeyLayout LAYOUT = KeyLayout.byPrefix(Map.of("/a/", "a", "/b/", "b"));

  /** A change to the store; a negative size is a delete. */
  private record Event(String key, int size, long revision) {}

  /** A random history, in which revision r is event r - 1. */
  private static List<Event> history(Random random, int length, int keys) {
    Set<String> live = new HashSet<>();
    List<Event> events = new ArrayList<>();
    for (int revision = 1; revision <= length; revision++) {
      int n = random.nextInt(keys);
      String key =
          (n % 2 == 0 ? "/a/" : "/b/")
              + "ns"
              + n % 7
              + "-of-a-team".repeat(n % 3)
              + "/"
              + "é".repeat(n % 5 == 0 ? n % 300 : 0)
              + n;
      boolean deletes = !live.add(key) && random.nextBoolean() && live.remove(key);
      events.add(new Event(key, deletes ? -1 : random.nextInt(1000), revision));
    }
    return events;
  }

  private static Map<String, Event> stateAt(List<Event> history, int revision) {
    Map<String, Event> state = new HashMap<>();
    history
        .subList(0, revision)
        .forEach(event -> state.compute(event.key, (key, old) -> event.size < 0 ? null : event));
    return state;
  }

  private static KeySet keysAt(List<Event> history, int revision, String prefix) {
    return KeySet.absolute(
        prefix,
        revision,
        stateAt(history, revision).keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .toList());
  }

  @Property(seed = "1", tries = 300)
  void anyOrderAndRepetitionOfTheNewsGivesTheTruth(@ForAll Random random) {
    List<Event> history = history(random, 1 + random.nextInt(200), 1 + random.nextInt(40));
    List<Consumer<StorageSink>> news = new ArrayList<>();
    history.forEach(
        event ->
            news.addAll(Collections.nCopies(1 + random.nextInt(2), sink -> tell(sink, event))));
    for (int i = 0; i < 6; i++) {
      int revision = random.nextInt(history.size() + 1);
      String prefix = List.of("", "/a/", "/b/", "/a/ns1/").get(random.nextInt(4));
      news.add(
          random.nextBoolean()
              ? sink -> sink.reconcile(keysAt(history, revision, prefix))
              : sink -> sink.apply(batch(stateAt(history, revision).values())));
    }
    Collections.shuffle(news, random);
    try (SizeLedger ledger = ledger()) {
      news.forEach(item -> item.accept(ledger));
      assertHolds(ledger, stateAt(history, history.size()));
    }
  }

  @Property(seed = "2", tries = 200)
  void aKeySetMakesUpForEveryMissedDelete(@ForAll Random random) {
    List<Event> history = history(random, 1 + random.nextInt(200), 1 + random.nextInt(40));
    List<Event> puts = new ArrayList<>(history.stream().filter(event -> event.size >= 0).toList());
    Collections.shuffle(puts, random);
    int split = random.nextInt(puts.size() + 1);
    try (SizeLedger ledger = ledger()) {
      ledger.apply(batch(puts.subList(0, split)));
      ledger.reconcile(keysAt(history, history.size(), ""));
      ledger.apply(batch(puts.subList(split, puts.size())));
      assertHolds(ledger, stateAt(history, history.size()));
    }
  }

  @Property(seed = "3", tries = 4)
  void aLongWatchStaysRightThroughGrowthAndSweeps(@ForAll Random random) {
    List<Event> history = history(random, 60_000, 8_000);
    try (SizeLedger ledger = ledger()) {
      for (int done = 0; done < history.size(); ) {
        int next = Math.min(history.size(), done + 1 + random.nextInt(6_000));
        ledger.apply(batch(history.subList(done, next)));
        if (random.nextBoolean()) {
          ledger.caughtUp(done + random.nextInt(next - done + 1));
        } else {
          ledger.reconcile(keysAt(history, next, "/a/"));
        }
        ledger.apply(batch(stateAt(history, random.nextInt(next)).values()));
        assertHolds(ledger, stateAt(history, next));
        done = next;
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void memoryForDeletedKeysIsGivenBack(boolean byKeySet) {
    try (SizeLedger ledger = ledger()) {
      IntStream.range(0, 200_000).forEach(n -> ledger.put("/a/ns" + n + "/name", 1, 1));
      long full = footprint(ledger);
      if (byKeySet) {
        ledger.reconcile(KeySet.absolute("/a/", 2, List.of("/a/ns0/name")));
      } else {
        IntStream.range(1, 200_000).forEach(n -> ledger.delete("/a/ns" + n + "/name", 2));
        ledger.caughtUp(2);
      }
      ledger.put("/a/ns7/name", 1, 1);
      assertThat(footprint(ledger)).isLessThan(full / 20);
      assertHolds(ledger, Map.of("", new Event("/a/ns0/name", 1, 1)));
    }
  }

  @Test
  void newKeysTakeThePlaceOfDeletedOnes() {
    try (SizeLedger ledger = ledger()) {
      IntStream.range(100_000, 120_000).forEach(n -> ledger.put("/a/ns/" + n, 1, 1));
      long full = footprint(ledger);

      for (int n = 100_000; n < 300_000; n++) {
        ledger.delete("/a/ns/" + n, 2L * n);
        ledger.caughtUp(2L * n);
        ledger.put("/a/ns/" + (n + 20_000), 1, 2L * n + 1);
      }

      assertThat(footprint(ledger)).isEqualTo(full);
      assertThat(ledger.reader().of("a").objects()).isEqualTo(20_000);
    }
  }

  @Test
  void aReaderBesideABusyWriterSeesEveryWriteThatHasReturned() {
    try (SizeLedger ledger = ledger()) {
      AtomicInteger written = new AtomicInteger();
      CompletableFuture<Void> writer =
          CompletableFuture.runAsync(
              () -> {
                for (int n = 1; n <= 300_000; n++) {
                  ledger.put("/a/ns/" + n, 7, n);
                  written.set(n);
                }
              });

      do {
        int least = written.get();
        Usage seen = ledger.reader().of("a");
        assertThat(seen.objects()).isGreaterThanOrEqualTo(least);
        assertThat(seen.valueBytes()).isEqualTo(7 * seen.objects());
      } while (!writer.isDone());
      writer.join();
    }
  }

  private static long footprint(SizeLedger ledger) {
    return ledger.inspect(picture -> picture.keys().footprint());
  }

  @Test
  void aPlaceThatHasOnlyDeletedKeysIsInNoReportAndKeepsThemApart() {
    try (SizeLedger ledger = ledger()) {
      String gone = "/a/namespace-that-goes/a-name-of-some-length";
      String other = "/a/namespace-that-came/a-name-of-some-length";
      ledger.put(gone, 1, 1);
      ledger.delete(gone, 3);
      ledger.put(other, 5, 2);
      ledger.put(gone, 1, 2);

      assertHolds(ledger, Map.of(other, new Event(other, 5, 2)));
    }
  }

  @Test
  void aPlaceIsForgottenWithItsLastTombstone() {
    try (SizeLedger ledger = ledger()) {
      ledger.put("/a/ns/stored", 1, 1);
      ledger.delete("/a/ns/stored", 2);
      ledger.delete("/b/ns/never-seen", 3);
      ledger.caughtUp(3);

      assertThat(ledger.inspect(LedgerState::byResource).counters()).isEmpty();
    }
  }

  private static void assertHolds(SizeLedger ledger, Map<String, Event> truth) {
    Storage storage = ledger.reader();
    Map<String, Long> sizes =
        storage.keys(place -> true, comparingLong(Usage::valueBytes), Integer.MAX_VALUE).stream()
            .collect(toMap(key -> new String(key.key(), UTF_8), key -> key.usage().valueBytes()));
    assertThat(sizes)
        .isEqualTo(truth.values().stream().collect(toMap(Event::key, event -> (long) event.size)));

    Map<KeyPlace, Usage> places = new HashMap<>();
    for (Event event : truth.values()) {
      byte[] key = event.key.getBytes(UTF_8);
      places.merge(
          LAYOUT.place(key),
          new Sums(1, 0, key.length, event.size, OptionalLong.empty()),
          Sums::add);
    }
    StorageSummary report = storage.report();
    assertThat(report.byPlace()).isEqualTo(places);
    Stream.of("a", "b")
        .forEach(
            resource ->
                assertThat(storage.of(resource))
                    .isEqualTo(report.byResource().getOrDefault(resource, Sums.zero(false))));
  }

  private static SizeLedger ledger() {
    SizeLedger ledger =
        new SizeLedger("test", LAYOUT, sink -> {}, Duration.ofMinutes(1), Clock.systemUTC());
    ledger.caughtUp(0);
    return ledger;
  }

  private static void tell(StorageSink sink, Event event) {
    if (event.size < 0) {
      sink.delete(event.key, event.revision);
    } else {
      sink.put(event.key, event.size, event.revision);
    }
  }

  private static ChangeBatch batch(Collection<Event> events) {
    ChangeBatch batch = new ChangeBatch();
    for (Event event : events) {
      if (event.size < 0) {
        batch.delete(event.key.getBytes(UTF_8), event.revision);
      } else {
        batch.put(event.key.getBytes(UTF_8), event.size, event.revision);
      }
    }
    return batch;
  }
}
