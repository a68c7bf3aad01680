package dev.plimsoll.testkit;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * The rules that every {@link ListerProvider} keeps, as JUnit tests. Extend it, pick one kind that
 * the provider lists, and give each test a cluster with no objects of that kind.
 */
public abstract class ListerContract {
  private static final ResourceKind ABSENT = ResourceKind.of("contract.plimsoll.dev", "Absent");

  /** For subclasses. */
  protected ListerContract() {}

  /** Returns the plugin under test. */
  protected abstract Plugin plugin();

  /**
   * Returns the settings that make one of its providers read the cluster as it is by now.
   *
   * @throws Exception to fail the test
   */
  protected abstract Map<String, String> settings() throws Exception;

  /** Returns the kind that {@link #put} writes. */
  protected abstract ResourceKind kind();

  /** Returns the dotted path of the string that {@link #put} writes, such as {@code data.mark}. */
  protected abstract String field();

  /**
   * Creates or changes an object, so that its {@link #field} has the value, a lower-case word. All
   * objects go in one namespace, or in none.
   *
   * @throws Exception to fail the test
   */
  protected abstract void put(String name, String value) throws Exception;

  /**
   * Deletes an object.
   *
   * @throws Exception to fail the test
   */
  protected abstract void delete(String name) throws Exception;

  /**
   * Makes the cluster unreadable, as by stopping its server or deleting its file.
   *
   * @throws Exception to fail the test
   */
  protected abstract void breakCluster() throws Exception;

  /** Returns whether the source follows changes. One that reads a dump does not. */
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
            .sources(plugin().listers(), ListerProvider::source),
        "the sources offered with no settings");
  }

  @Test
  final void opensNothingUntilAsked() throws Exception {
    Map<String, String> settings = settings();
    breakCluster();
    ThreadWatch threads = new ThreadWatch();
    try (ListerSource source =
        assertDoesNotThrow(
            () -> threads.call(() -> source(settings, true)), "making a source must do no I/O")) {
      threads.assertNoneAlive("before the first request");
    }
  }

  @Test
  final void describesTheTypeThatItLists() throws Exception {
    put("web", "one");
    try (ListerSource source = source(settings(), true);
        Watch watch = watch(source, kind())) {
      watch.sink.expectFirst(Map.of("web", "one"));
      List<ResourceType> versions =
          source.types().stream()
              .filter(type -> type.kind().anyVersion().equals(kind().anyVersion()))
              .toList();
      assertFalse(versions.isEmpty(), "types() lacks " + kind());
      ResourceType preferred = versions.get(0);
      assertFalse(preferred.kind().version().isEmpty(), "a type must have a version");
      for (ResourceKind spelling : List.of(preferred.kind(), kind().anyVersion())) {
        assertEquals(
            Optional.of(preferred.kind()),
            source.type(spelling).map(ResourceType::kind),
            "what type() finds");
      }
      Set<String> namespaces = watch.sink.namespaces();
      assertEquals(
          !namespaces.contains(""), preferred.namespaced(), "whether the type is namespaced");
      source
          .namespace()
          .filter(only -> preferred.namespaced())
          .ifPresent(only -> assertEquals(Set.of(only), namespaces, "the namespaces reported on"));
    }
  }

  @Test
  final void firstListIsWhole() throws Exception {
    put("web", "one");
    put("gone", "two");
    put("db", "three");
    put("web", "four");
    delete("gone");
    for (boolean follow : List.of(true, false)) {
      try (ListerSource source = source(settings(), follow);
          Watch watch = watch(source, kind())) {
        watch.sink.expectFirst(Map.of("web", "four", "db", "three"));
      }
    }
  }

  @Test
  final void typeThatDoesNotExistIsEmpty() throws Exception {
    put("web", "one");
    try (ListerSource source = source(settings(), true);
        Watch watch = watch(source, ABSENT)) {
      watch.sink.expectFirst(Map.of());
      assertTrue(source.type(ABSENT).isEmpty(), "type() found a type that does not exist");
    }
  }

  @Test
  final void followsChanges() throws Exception {
    assumeTrue(follows(), "the source does not follow changes");
    try (ListerSource source = source(settings(), true);
        Watch watch = watch(source, kind())) {
      watch.sink.expectFirst(Map.of());
      put("web", "one");
      put("db", "two");
      watch.sink.expect(Map.of("web", "one", "db", "two"));
      put("web", "three");
      watch.sink.expect(Map.of("web", "three", "db", "two"));
      delete("db");
      watch.sink.expect(Map.of("web", "three"));
    }
  }

  /** Core widens a watch by opening a second, and then closing the first. */
  @Test
  final void closingOneWatchEndsItAndNoOther() throws Exception {
    put("web", "one");
    try (ListerSource source = source(settings(), true);
        Watch old = watch(source, kind())) {
      old.sink.expectFirst(Map.of("web", "one"));
      try (Watch wider = watch(source, kind())) {
        old.close();
        wider.sink.expectFirst(Map.of("web", "one"));
        if (follows()) {
          // The closed watch may finish what it was doing, but not go on to the second change.
          for (String value : List.of("two", "three")) {
            put("web", value);
            wider.sink.expect(Map.of("web", value));
          }
          assertFalse(
              old.sink.picture().containsValue("three"), "a closed watch went on reporting");
        }
      }
    }
  }

  @Test
  final void unreadableClusterIsAFailureAndNotEmpty() throws Exception {
    put("web", "one");
    Map<String, String> settings = settings();
    breakCluster();
    try (ListerSource source = source(settings, true);
        Watch watch = watch(source, kind())) {
      watch.sink.expectFailure();
    }
  }

  @Test
  final void saysWhenItLosesTheCluster() throws Exception {
    assumeTrue(follows(), "the source does not follow changes");
    try (ListerSource source = source(settings(), true);
        Watch watch = watch(source, kind())) {
      watch.sink.expectFirst(Map.of());
      breakCluster();
      watch.sink.expectBehind();
    }
  }

  @Test
  final void closingEndsItsThreads() throws Exception {
    put("web", "one");
    Map<String, String> settings = settings();
    ThreadWatch threads = new ThreadWatch();
    try (ListerSource source = threads.call(() -> source(settings, true));
        Watch watch = threads.call(() -> watch(source, kind()))) {
      watch.sink.expectFirst(Map.of("web", "one"));
    }
    Eventually.holds(patience(), () -> threads.assertNoneAlive("after closing"));
  }

  private ListerSource source(Map<String, String> settings, boolean follow) {
    return new GivenSettings(plugin(), settings, follow)
        .source(plugin().listers(), ListerProvider::source);
  }

  private Watch watch(ListerSource source, ResourceKind kind) {
    ListerRecording sink = new ListerRecording(patience(), field());
    Projection fields =
        Projection.of(
            "apiVersion", "kind", "metadata.namespace", "metadata.name", "metadata.uid", field());
    try {
      return new Watch(sink, source.watch(kind, fields, sink));
    } catch (PlimsollException e) {
      sink.failed(e);
      return new Watch(sink, () -> {});
    }
  }

  private record Watch(ListerRecording sink, Subscription subscription) implements Subscription {
    @Override
    public void close() {
      subscription.close();
    }
  }
}
