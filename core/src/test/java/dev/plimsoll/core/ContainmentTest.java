package dev.plimsoll.core;

import static dev.plimsoll.core.Saboteur.POD;
import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Saboteur.Hook;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.FakeStore;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a plugin throws, wherever, it is named, and the rest goes on. */
class ContainmentTest {
  private static final Logger LOG = Logger.getLogger("dev.plimsoll");

  /** Without these there is no host to go on with. */
  private static final Set<Hook> FATAL = EnumSet.range(Hook.NAME, Hook.START);

  private static final Set<Hook> IN_BACKGROUND =
      EnumSet.of(
          Hook.KEYS, Hook.RELATED_TO, Hook.UPDATED, Hook.DELETED, Hook.PODS_OF, Hook.MATTERS);

  /** All that reaches the user: failures, reasons, advice and warnings. */
  private final List<String> told = new CopyOnWriteArrayList<>();

  private final Set<Hook> called = ConcurrentHashMap.newKeySet();

  private final Handler warnings =
      new Handler() {
        @Override
        public void publish(LogRecord entry) {
          told.add(entry.getThrown().getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  @BeforeEach
  void hearWarnings() {
    LOG.setUseParentHandlers(false);
    LOG.addHandler(warnings);
  }

  @AfterEach
  void stopHearing() {
    LOG.removeHandler(warnings);
    LOG.setUseParentHandlers(true);
  }

  static Stream<Arguments> failures() {
    return Stream.of(Hook.values())
        .flatMap(
            callback ->
                Stream.of(
                        new IllegalStateException("boom"),
                        new IOException("boom"),
                        new NoSuchMethodError("boom"),
                        new AssertionError("boom"),
                        new StackOverflowError("boom"))
                    .map(failure -> Arguments.of(callback, failure)));
  }

  @ParameterizedTest
  @MethodSource("failures")
  void aFailureNamesThePlugin(Hook where, Throwable failure) {
    Saboteur plugin = failingIn(where, failure);
    if (FATAL.contains(where)) {
      attempt(Plimsoll.builder().plugin(plugin)::start);
    } else {
      try (Plimsoll plimsoll =
          Plimsoll.builder().plugin(plugin).expect(Saboteur.Count.class).start()) {
        useEverything(plimsoll, plugin.cluster);
        assertThat(plimsoll.storage().report().totals().valueBytes()).isEqualTo(10);
        if (where != Hook.WATCH) {
          assertThat(plimsoll.listers().lister(POD, Projection.NONE).all())
              .extracting(KubeObject::name)
              .containsExactly("web");
          if (IN_BACKGROUND.contains(where)) {
            await().pollInterval(Duration.ofMillis(1)).until(() -> !told.isEmpty());
          }
        }
      }
    }
    assertThat(told)
        .isNotEmpty()
        .allSatisfy(
            message -> assertThat(message).contains("Saboteur failed to", failure.toString()));
  }

  @Test
  void everyCallbackHasThePluginsLoaderAsItsContext() {
    Set<Hook> right = ConcurrentHashMap.newKeySet();
    Saboteur plugin =
        new Saboteur(
            callback -> {
              if (Saboteur.class
                  .getClassLoader()
                  .equals(Thread.currentThread().getContextClassLoader())) {
                right.add(callback);
              }
              called.add(callback);
            });
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(plugin).start()) {
      useEverything(plimsoll, plugin.cluster);
      await().until(() -> called.containsAll(IN_BACKGROUND));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    assertThat(right).containsExactlyInAnyOrder(Hook.values());
    assertThat(told).isEmpty();
  }

  @Test
  void anIndexFailsOnlyWhileItHasAnObjectThatItCannotPlace() {
    AtomicBoolean failing = new AtomicBoolean(true);
    Saboteur plugin =
        new Saboteur(
            callback -> {
              if (callback == Hook.INDEX && failing.get()) {
                throw new IllegalStateException();
              }
            });
    plugin.cluster.put(POD, "ns", "odd", Map.of());
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(plugin).start()) {
      assertThat(plimsoll.resolve(new Saboteur.Count()).answer()).isEmpty();
      plugin.cluster.delete(POD, "ns", "odd");
      failing.set(false);
      plugin.cluster.put(POD, "ns", "web", Map.of());
      assertThat(plimsoll.resolve(new Saboteur.Count()).answer()).hasValue(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"LAYOUT", "START"})
  void aHostThatDoesNotWaitForStorageKeepsItsListers(Hook where) {
    Saboteur plugin = failingIn(where, new AssertionError());
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(plugin).startInBackground()) {
      assertThat(plimsoll.storage().status().message()).contains("plugin Saboteur failed");
      assertThat(plimsoll.resolve(new Saboteur.Count()).answer()).hasValue(0);
    }
  }

  @Test
  void aProviderThatFailsGivesWayToOneThatIsConfigured() {
    Saboteur plugin = failingIn(Hook.STORAGE_SOURCE, new AssertionError());
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(plugin).plugin(new FakeStore()).start()) {
      assertThat(plimsoll.storage().status().name()).isEqualTo("fake-store");
    }
    assertThat(told).singleElement().asString().contains("plugin Saboteur failed");
  }

  @Test
  void aPluginThatRefusesToLoadIsNamedToo() {
    attempt(
        Plimsoll.builder()
                .plugin(
                    failingIn(Hook.SETTINGS, new PlimsollException(INVALID_INPUT, "no licence")))
            ::start);
    assertThat(told).singleElement().asString().contains("Saboteur refused to load: no licence");
  }

  private Saboteur failingIn(Hook where, Throwable failure) {
    return new Saboteur(
        callback -> {
          called.add(callback);
          if (callback == where) {
            ContainmentTest.<RuntimeException>throwUnchecked(failure);
          }
        });
  }

  /** As code in another JVM language may. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void throwUnchecked(Throwable failure) throws T {
    throw (T) failure;
  }

  private void useEverything(Plimsoll plimsoll, FakeCluster cluster) {
    cluster.put(POD, "ns", "web", Map.of("spec", Map.of("nodeName", "a")));
    plimsoll.storage().report().advice().forEach(advice -> told.add(advice.message()));
    attempt(plimsoll.listers()::types);
    attempt(plimsoll.listers()::namespace);
    attempt(() -> plimsoll.listers().fetch("/version", Projection.ALL));
    plimsoll.resolve(new Saboteur.Count()).reasons().forEach(reason -> told.add(reason.message()));
    attempt(
        () -> {
          MetadataFeed.Subscriber subscriber =
              plimsoll.feed().subscribe("a", Set.of("Pod"), () -> {});
          // A relation that cannot be had is left out, with a warning.
          await()
              .pollInterval(Duration.ofMillis(1))
              .until(
                  () ->
                      called.contains(Hook.RELATED_TO)
                          || told.stream().anyMatch(message -> message.contains("RelationOf")));
          return subscriber;
        });
    cluster.put(POD, "ns", "db", Map.of("spec", Map.of("nodeName", "a")));
    cluster.put(POD, "ns", "db", Map.of("spec", Map.of("nodeName", "b")));
    cluster.delete(POD, "ns", "db");
  }

  private void attempt(Supplier<?> use) {
    try {
      assertThat(use.get()).isNotNull();
    } catch (PlimsollException e) {
      told.add(e.getMessage());
    }
  }
}
