package dev.plimsoll.core;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.toolkit.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchingTest {
  private static final ResourceKind POD = ResourceKind.of("", "Pod");

  record Read(Function<Lister, Object> read) implements Question<Object> {}

  private final FakeCluster cluster = new FakeCluster();
  private final BlockingQueue<Resolution<Object>> heard = new LinkedBlockingQueue<>();

  /** With so long a resync, only a change can have a question asked again. */
  private Plimsoll.Builder host(boolean stateless) {
    ResolverProvider<Read, Object> reader =
        ResolverProvider.of(
            Read.class,
            context -> {
              Lister pods = context.listers().lister(POD, Projection.of("spec.nodeName"));
              return question -> Resolution.of(question.read.apply(pods));
            });
    return Plimsoll.builder()
        .plugin(cluster)
        .plugin(new TestPlugin("test").with(stateless ? reader.stateless() : reader))
        .set("watch.resync", "1h");
  }

  private void put(String name, String node, String app) {
    cluster.put(
        POD,
        "shop",
        name,
        Map.of("metadata", Map.of("labels", Map.of("app", app)), "spec", Map.of("nodeName", node)));
  }

  private static Read nodeOf(String name) {
    return new Read(
        pods ->
            pods.get("shop", name).map(pod -> pod.field("spec.nodeName").text()).orElse("none"));
  }

  private Resolution<Object> next() throws InterruptedException {
    return Objects.requireNonNull(heard.poll(1, MINUTES), "no call came");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyKindOfReadEndsAtWhatAskingGives(boolean stateless) {
    List<Read> questions =
        List.of(
            nodeOf("p0"),
            new Read(Lister::all),
            new Read(pods -> pods.inNamespace("shop")),
            new Read(pods -> pods.select("shop", LabelSelector.parse("app in (a0,a1)"))),
            new Read(pods -> pods.select("shop", LabelSelector.parse("app!=a0"))),
            new Read(pods -> pods.by(Index.NODE, "n0")),
            new Read(pods -> pods.count(Index.NODE, "n1")),
            new Read(pods -> pods.has(Index.NODE, "n2")),
            // What it reads second depends on what it read first.
            new Read(pods -> pods.by(Index.NODE, (String) nodeOf("p1").read.apply(pods))));
    Map<Read, Object> last = new ConcurrentHashMap<>();
    AtomicInteger repeats = new AtomicInteger();
    Random random = new Random(1);
    try (Plimsoll plimsoll = host(stateless).start()) {
      for (Read question : questions) {
        plimsoll.watch(
            question,
            now ->
                repeats.addAndGet(
                    now.answer()
                            .equals(
                                Optional.ofNullable(last.put(question, now.answer().orElseThrow())))
                        ? 1
                        : 0));
      }
      for (int round = 0; round < 150; round++) {
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
          String name = "p" + random.nextInt(4);
          if (random.nextInt(4) == 0) {
            cluster.delete(POD, "shop", name);
          } else {
            put(name, "n" + random.nextInt(3), "a" + random.nextInt(3));
          }
        }
        Map<Read, Object> truth = new HashMap<>();
        questions.forEach(one -> truth.put(one, plimsoll.resolve(one).answer().orElseThrow()));
        await()
            .atMost(Duration.ofMinutes(1))
            .pollInterval(Duration.ofMillis(1))
            .untilAsserted(() -> assertThat(last).isEqualTo(truth));
      }
    }
    assertThat(repeats).hasValue(0);
  }

  @Test
  void aChangeToWhatItDidNotReadHasNothingAskedAgain() throws InterruptedException {
    AtomicInteger asked = new AtomicInteger();
    put("a", "n1", "x");
    try (Plimsoll plimsoll = host(true).start()) {
      plimsoll.watch(
          new Read(
              pods -> {
                asked.incrementAndGet();
                return List.of(pods.has(Index.NODE, "n1"), nodeOf("a").read.apply(pods));
              }),
          heard::add);
      next();
      plimsoll.watch(nodeOf("marker"), heard::add);
      next();
      for (int i = 0; i < 20; i++) {
        put("other", "n1", "x" + i);
        cluster.delete(POD, "shop", "other");
        put("marker", "m" + i, "x");
        assertThat(next().answer()).contains("m" + i);
      }
      assertThat(asked).hasValue(1);
    }
  }

  @Test
  void aCallbackThatBlocksOrThrowsHarmsNoOtherAndThenHearsTheNewest() throws InterruptedException {
    CountDownLatch release = new CountDownLatch(1);
    CountDownLatch blocked = new CountDownLatch(20);
    Map<Integer, Object> last = new ConcurrentHashMap<>();
    try (Plimsoll plimsoll = host(true).start()) {
      for (int i = 0; i < 20; i++) {
        int watch = i;
        plimsoll.watch(
            nodeOf("a"),
            now -> {
              blocked.countDown();
              assertThat(Uninterruptibles.awaitUninterruptibly(release, 1, MINUTES)).isTrue();
              last.put(watch, now.answer().orElseThrow());
              if (watch == 0) {
                throw new AssertionError("thrown by a test");
              }
            });
      }
      assertThat(blocked.await(1, MINUTES)).isTrue();
      plimsoll.watch(nodeOf("a"), heard::add);
      next();
      for (String node : List.of("n1", "n2")) {
        put("a", node, "x");
        assertThat(next().answer()).contains(node);
      }
      release.countDown();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(last.values()).hasSize(20).containsOnly("n2"));
    }
  }

  @Test
  void aTypeThatCouldNotBeReadIsAskedAgainOnceItCanThoughItIsEmpty() throws InterruptedException {
    cluster.fail(new PlimsollException(PlimsollException.Code.DENIED, "no"));
    try (Plimsoll plimsoll = host(true).start()) {
      plimsoll.watch(nodeOf("a"), heard::add);
      assertThat(next().reasons()).extracting(Reason::code).containsExactly(Reason.DENIED);
      cluster.recover();
      assertThat(next().answer()).contains("none");
    }
  }

  @Test
  void whatRestsOnNoObjectIsFollowedByTheResync() throws InterruptedException {
    AtomicInteger outside = new AtomicInteger();
    try (Plimsoll plimsoll = host(true).set("watch.resync", "20ms").start()) {
      plimsoll.watch(new Read(pods -> outside.get()), heard::add);
      assertThat(next().answer()).contains(0);
      outside.set(1);
      assertThat(next().answer()).contains(1);
    }
  }

  @Test
  void aClosedWatchHearsNoMore() throws InterruptedException {
    List<Object> closedHeard = new CopyOnWriteArrayList<>();
    try (Plimsoll plimsoll = host(true).start()) {
      Subscription watch = plimsoll.watch(nodeOf("a"), closedHeard::add);
      await().atMost(Duration.ofMinutes(1)).until(() -> !closedHeard.isEmpty());
      watch.close();
      plimsoll.watch(nodeOf("a"), heard::add);
      next();
      for (String node : List.of("n1", "n2", "n3")) {
        put("a", node, "x");
        next();
      }
    }
    assertThat(closedHeard).hasSize(1);
  }

  @Test
  void closingEndsTheThreadsThatAskAndThoseOfCallbacksThatBlock() throws InterruptedException {
    BlockingQueue<Thread> threads = new LinkedBlockingQueue<>();
    Plimsoll plimsoll = host(true).start();
    plimsoll.watch(
        new Read(pods -> threads.add(Thread.currentThread())),
        now -> {
          threads.add(Thread.currentThread());
          Threads.sleep(Duration.ofHours(1));
        });
    List<Thread> both = List.of(threads.take(), threads.take());

    plimsoll.close();

    await().atMost(Duration.ofMinutes(1)).until(() -> both.stream().noneMatch(Thread::isAlive));
    assertThatThrownBy(() -> plimsoll.watch(nodeOf("a"), heard::add))
        .hasMessageContaining("closed");
  }
}
