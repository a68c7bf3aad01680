package dev.plimsoll.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The rules that every {@link StorageStatsProvider} keeps, as JUnit tests. Extend it, and give each
 * test an empty store of its own.
 */
public abstract class StorageStatsContract {
  private static final String WEB = "/registry/pods/shop/web";
  private static final String GONE = "/registry/pods/shop/gone";
  private static final String EMPTY = "/registry/leases/kube-system/empty";
  private static final String LARGE = "/registry/secrets/shop/large";

  /** For subclasses. */
  protected StorageStatsContract() {}

  /** Returns the plugin under test. */
  protected abstract Plugin plugin();

  /**
   * Returns the settings that make one of its providers read the store as it is by now.
   *
   * @throws Exception to fail the test
   */
  protected abstract Map<String, String> settings() throws Exception;

  /**
   * Writes a value of this size to the store, at a key like {@code /registry/pods/shop/web}.
   *
   * @throws Exception to fail the test
   */
  protected abstract void put(String key, int valueBytes) throws Exception;

  /**
   * Deletes a key from the store.
   *
   * @throws Exception to fail the test
   */
  protected abstract void delete(String key) throws Exception;

  /**
   * Makes the store unreadable, as by stopping its server or deleting its file.
   *
   * @throws Exception to fail the test
   */
  protected abstract void breakStore() throws Exception;

  /** Returns whether the source follows changes. One that reads a snapshot does not. */
  protected boolean follows() {
    return true;
  }

  /** Returns how long the source may take to report something; by default, 30 seconds. */
  protected Duration patience() {
    return Eventually.PATIENCE;
  }

  @Test
  final void offersNoSourceUnlessConfigured() throws Exception {
    assumeFalse(settings().isEmpty(), "the source needs no settings");
    assertEquals(
        List.of(),
        new GivenSettings(plugin(), Map.of(), true)
            .sources(plugin().storageStats(), StorageStatsProvider::source),
        "the sources offered with no settings");
  }

  @Test
  final void opensNothingUntilStarted() throws Exception {
    Map<String, String> settings = settings();
    breakStore();
    ThreadWatch threads = new ThreadWatch();
    try (StorageSource source =
        assertDoesNotThrow(
            () -> threads.call(() -> source(settings, true)), "making a source must do no I/O")) {
      threads.assertNoneAlive("before the start");
    }
  }

  @Test
  final void reportsAnEmptyStore() throws Exception {
    try (StorageSource source = source(settings(), true)) {
      start(source).expectFirst(Map.of());
    }
  }

  @Test
  final void firstPictureIsWhole() throws Exception {
    Map<String, Integer> sizes = fill();
    for (boolean follow : List.of(true, false)) {
      try (StorageSource source = source(settings(), follow)) {
        start(source).expectFirst(sizes);
      }
    }
  }

  @Test
  final void followsChanges() throws Exception {
    assumeTrue(follows(), "the source does not follow changes");
    put(WEB, 10);
    try (StorageSource source = source(settings(), true)) {
      StorageRecording sink = start(source);
      sink.expectFirst(Map.of(WEB, 10));
      put(GONE, 20);
      sink.expect(Map.of(WEB, 10, GONE, 20));
      put(WEB, 5);
      sink.expect(Map.of(WEB, 5, GONE, 20));
      delete(GONE);
      sink.expect(Map.of(WEB, 5));
      put(GONE, 30);
      sink.expect(Map.of(WEB, 5, GONE, 30));
    }
  }

  @Test
  final void unreadableStoreIsAFailureAndNotEmpty() throws Exception {
    Map<String, String> settings = settings();
    breakStore();
    try (StorageSource source = source(settings, true)) {
      start(source).expectFailure();
    }
  }

  @Test
  final void saysWhenItLosesTheStore() throws Exception {
    assumeTrue(follows(), "the source does not follow changes");
    try (StorageSource source = source(settings(), true)) {
      StorageRecording sink = start(source);
      sink.expectFirst(Map.of());
      breakStore();
      sink.expectBehind();
    }
  }

  @Test
  final void layoutPlacesAnyKeyAndAlwaysAlike() throws Exception {
    List<byte[]> keys = new ArrayList<>(List.of(new byte[] {0}, new byte[] {'/', -1, '/', -2}));
    Stream.of("", "/", "//", "plain", "a_b/", "/registry", "/registry/", "/registry/pods/", WEB)
        .forEach(key -> keys.add(key.getBytes(UTF_8)));
    try (StorageSource source = source(settings(), true)) {
      KeyLayout layout = source.layout();
      for (byte[] key : keys) {
        String which = "the place of \"" + new String(key, UTF_8) + '"';
        byte[] lent = key.clone();
        KeyPlace place = assertDoesNotThrow(() -> layout.place(lent), which);
        assertNotNull(place, which);
        assertArrayEquals(key, lent, "a key, after the layout has seen it");
        assertEquals(place, layout.place(key), which + ", asked again");
      }
    }
  }

  @Test
  final void advisesWhateverIsKnown() throws Exception {
    try (StorageSource source = source(settings(), true)) {
      StorageRecording sink = start(source);
      sink.expectFirst(Map.of());
      for (StoreFacts facts : sink.facts()) {
        assertDoesNotThrow(
            () -> List.copyOf(source.advise(1, Nothing.USED, facts)), "advice on an empty store");
      }
    }
  }

  @Test
  final void closingEndsItsThreads() throws Exception {
    Map<String, String> settings = settings();
    ThreadWatch threads = new ThreadWatch();
    try (StorageSource source = threads.call(() -> source(settings, true))) {
      threads.call(() -> start(source)).expectFirst(Map.of());
    }
    Eventually.holds(patience(), () -> threads.assertNoneAlive("after closing"));
  }

  private Map<String, Integer> fill() throws Exception {
    put(WEB, 100);
    put(GONE, 7);
    put(EMPTY, 0);
    put(LARGE, 200_000);
    put(WEB, 60);
    delete(GONE);
    return Map.of(WEB, 60, EMPTY, 0, LARGE, 200_000);
  }

  private StorageSource source(Map<String, String> settings, boolean follow) {
    return new GivenSettings(plugin(), settings, follow)
        .source(plugin().storageStats(), StorageStatsProvider::source);
  }

  private StorageRecording start(StorageSource source) {
    StorageRecording sink = new StorageRecording(patience());
    try {
      source.start(sink);
    } catch (PlimsollException e) {
      sink.failed(e);
    }
    return sink;
  }

  private record Nothing(
      long objects, long unsizedObjects, long keyBytes, long valueBytes, OptionalLong historyBytes)
      implements Usage {
    static final Usage USED = new Nothing(0, 0, 0, 0, OptionalLong.empty());
  }
}
