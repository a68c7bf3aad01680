package dev.plimsoll.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageActivity;
import dev.plimsoll.spi.storage.StorageActivity.Writes;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.Usage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HostFedStorageTest {
  private static final String PODS = "/registry/pods/";

  private final Plimsoll plimsoll =
      Plimsoll.builder()
          .feedStorage(KeyLayout.byPrefix(Map.of(PODS, "pods")))
          .set("storage.key-interval", "5ms")
          .start();
  private final StorageSink feed = plimsoll.storageSink();
  private final Storage storage = plimsoll.storage();

  @AfterEach
  void close() {
    plimsoll.close();
  }

  /** The steps of kube-apiserver's TestStatsCache. Upstream's step 14 gives 15. */
  @Test
  void upstreamScenarioHoldsExceptThatStaleSizesStayDead() {
    List<Runnable> writes =
        List.of(
            () -> put("foo1", 10, 2),
            () -> put("foo2", 20, 3),
            () -> put("foo1", 30, 4),
            () -> put("foo2", 10, 5),
            () -> feed.delete(PODS + "foo1", 6));
    Runnable staleList =
        () -> feed.apply(new ChangeBatch().put(bytes("foo1"), 10, 2).put(bytes("foo2"), 20, 3));

    assertThat(averageAfter(() -> {}, 1)).isZero();
    assertThat(averageAfter(writes.get(0), 2, "foo1")).isEqualTo(10);
    assertThat(averageAfter(writes.get(1), 3, "foo1", "foo2")).isEqualTo(15);
    assertThat(averageAfter(writes.get(2), 4, "foo1", "foo2")).isEqualTo(25);
    assertThat(averageAfter(writes.get(3), 5, "foo1", "foo2")).isEqualTo(20);
    assertThat(averageAfter(writes.get(4), 6, "foo2")).isEqualTo(10);
    assertThat(averageAfter(staleList, 6, "foo2")).isEqualTo(10);
    writes.forEach(again -> assertThat(averageAfter(again, 6, "foo2")).isEqualTo(10));
    assertThat(averageAfter(() -> feed.delete(PODS + "foo1", 7), 7)).isZero();
    assertThat(averageAfter(staleList, 7, "foo1", "foo2")).isZero();
    assertThat(pods().objects()).isEqualTo(2);
    assertThat(averageAfter(() -> {}, 7)).isZero();
    assertThat(pods().objects()).isZero();
  }

  /** kube-apiserver's TestPrefixStats. */
  @Test
  void onlyKeysUnderThePrefixCount() {
    Stream.of("key", "/registry/key", "/registry/podskey").forEach(key -> feed.put(key, 50, 1));
    put("key", 3, 2);
    assertThat(pods()).extracting(Usage::objects, Usage::averageBytes).containsExactly(1L, 3L);
    assertThat(storage.report().totals().objects()).isEqualTo(4);
  }

  @Test
  void staleListDoesNotReviveADeletedKey() {
    feed.delete(PODS + "a", 5);
    put("a", 10, 4);
    assertThat(pods().objects()).isZero();
    put("a", 7, 6);
    assertThat(pods().valueBytes()).isEqualTo(7);
  }

  @Test
  void keysOfUnknownSizeCountButDoNotLowerTheAverage() {
    put("a", 10, 1);
    feed.reconcile(KeySet.absolute(PODS, 3, List.of(PODS + "a", PODS + "b")));
    assertThat(pods())
        .extracting(Usage::objects, Usage::unsizedObjects, Usage::averageBytes)
        .containsExactly(2L, 1L, 10L);
    put("b", 30, 2);
    assertThat(pods())
        .extracting(Usage::objects, Usage::unsizedObjects, Usage::averageBytes)
        .containsExactly(2L, 0L, 20L);
  }

  @Test
  void aRelativeKeyThatLooksAbsoluteIsStillRelative() {
    feed.put(PODS + PODS + "a", 10, 1);
    feed.reconcile(KeySet.relative(PODS, 2, List.of(PODS + "a")));
    assertThat(pods()).extracting(Usage::objects, Usage::valueBytes).containsExactly(1L, 10L);
    assertThatThrownBy(() -> KeySet.absolute(PODS, 2, List.of("a")))
        .hasMessageContaining("KeySet.relative");
  }

  @Test
  void theBackgroundDropsAMissedDeleteAndKeepsAKeyCreatedMeanwhile() {
    put("missed", 10, 1);
    feed.put("/elsewhere", 1, 1);
    feed.keySource(
        "pods",
        () -> {
          KeySet before = KeySet.relative(PODS, 2, List.of());
          put("new", 7, 3);
          return before;
        });
    await().until(() -> pods().valueBytes() == 7);
    assertThat(storage.report().totals().objects()).isEqualTo(2);
  }

  @Test
  void aFailingKeySourceLosesNothingAndCanBeReplaced() {
    put("a", 10, 1);
    AtomicInteger asked = new AtomicInteger();
    feed.keySource(
        "pods",
        () -> {
          if (asked.incrementAndGet() == 2) {
            new CountDownLatch(1).await();
          }
          throw new IOException("the cache is not ready");
        });
    await().until(() -> asked.get() == 2);
    assertThat(pods().valueBytes()).isEqualTo(10);

    feed.keySource("pods", () -> KeySet.relative(PODS, 2, List.of()));
    await().until(() -> pods().objects() == 0);
    assertThat(asked).hasValue(2);
  }

  @Test
  void aReloadIsUnseenUntilCommittedAndMayGoBackInTime() {
    put("a", 10, 100);
    Reload reload = feed.reload();
    reload.put(bytes("a"), 3, 4);
    assertThat(pods().valueBytes()).isEqualTo(10);
    reload.commit(5);
    put("a", 8, 6);
    assertThat(pods().valueBytes()).isEqualTo(8);
    assertThat(storage.report().revision()).isEqualTo(6);
  }

  @Test
  void aReplayCountsSupersededAndDeletedValuesAsHistory() {
    Reload replay = feed.replay();
    replay.put(bytes("x/kept"), 10, 1);
    replay.put(bytes("x/kept"), 20, 2);
    replay.put(bytes("y/gone"), 400, 3);
    replay.delete(bytes("y/gone"), 4);
    replay.commit(4);
    assertThat(pods().historyBytes()).hasValue(410);
    assertThat(storage.report().byNamespace().get("y").historyBytes()).hasValue(400);
    assertThat(storage.keys(place -> true, comparingLong(Usage::totalBytes).reversed(), 9))
        .extracting(
            key -> new String(key.key(), UTF_8),
            key -> key.usage().objects(),
            key -> key.usage().historyBytes().getAsLong())
        .containsExactly(tuple(PODS + "y/gone", 0L, 400L), tuple(PODS + "x/kept", 1L, 10L));
  }

  @Test
  void aMeterCountsEachChangeOnceAndOutlivesAReload() {
    try (ActivitySampler sampler = storage.sampleActivity(Duration.ofHours(1))) {
      put("x/a", 10, 1);
      put("x/a", 10, 1);
      feed.reload().commit(1);
      put("x/b", 5, 2);
      feed.delete(PODS + "x/b", 3);
      sampler.sample();
      StorageActivity reading = storage.activity().orElseThrow();
      assertThat(reading.byPlace()).isEqualTo(Map.of(KeyPlace.of("pods", "x"), new Writes(3, 15)));
      assertThat(reading.byKey())
          .extracting(StorageActivity.WrittenKey::key)
          .containsExactly(bytes("x/b"), bytes("x/a"));
      sampler.sample();
      assertThat(storage.activity().orElseThrow().byPlace()).isEmpty();
    }
  }

  @Test
  void aReaderNeverSeesHalfOfAChange() {
    CompletableFuture<?> writers = CompletableFuture.allOf(churn("a"), churn("b"));
    do {
      Usage seen = pods();
      assertThat(seen.valueBytes()).isEqualTo(100 * seen.objects());
    } while (!writers.isDone());
    writers.join();
    assertThat(pods().objects()).isEqualTo(100_000);
  }

  private CompletableFuture<?> churn(String writer) {
    return CompletableFuture.runAsync(
        () -> {
          for (int i = 0; i < 100_000; i++) {
            put(writer + i, 100, 1);
            feed.delete(PODS + writer + i / 2, 2);
          }
        });
  }

  private long averageAfter(Runnable action, long revision, String... keys) {
    action.run();
    feed.reconcile(KeySet.relative(PODS, revision, List.of(keys)));
    return pods().averageBytes();
  }

  private void put(String name, int size, long revision) {
    feed.put(PODS + name, size, revision);
  }

  private static byte[] bytes(String name) {
    return (PODS + name).getBytes(UTF_8);
  }

  private Usage pods() {
    return storage.of("pods");
  }
}
