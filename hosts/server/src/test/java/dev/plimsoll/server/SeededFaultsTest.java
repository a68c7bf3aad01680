package dev.plimsoll.server;

import static dev.plimsoll.server.Clients.PATIENCE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.server.internal.wire.Wire;
import dev.plimsoll.testkit.RealServers;
import io.grpc.InsecureChannelCredentials;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Breaks a real cluster under steady writes, in an order that a seed decides, while two servers are
 * asked for their reports. One reads storage from etcd, and the other through the API server.
 * CONTRIBUTING.md says how to run it for longer.
 */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class SeededFaultsTest {
  private static final long SEED = Long.getLong("faults.seed", 1);
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("faults.minutes", 0));

  /**
   * An answer that says it is whole may be this old. A watch's 3 s and 5 s of grace fit within it.
   */
  private static final Duration MOST_LAG = Duration.ofSeconds(10);

  private static final Duration PACE = Duration.ofMillis(300);
  private static final String NODE = "a";
  private static final String[] KINDS = {"Pod", "Namespace"};

  private final Random random = new Random(SEED);
  private final List<String> wrong = new CopyOnWriteArrayList<>();
  private final LongAdder wholeAnswers = new LongAdder();
  private final LongAdder markedAnswers = new LongAdder();
  private final Map<Fault, Integer> survived = new EnumMap<>(Fault.class);
  private final Deque<Fault> deck = new ArrayDeque<>();

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Every wait within it has a limit of its own.
  void everyAnswerIsRightOrMarkedAndNothingIsLeftOver(@TempDir Path folder) throws Exception {
    Set<Thread> threadsBefore = ownThreads();
    try (FaultyCluster cluster = new FaultyCluster(folder, 3)) {
      try (PlimsollServer server = serveAll(cluster);
          PlimsollServer throughApi = serveStorageThroughApi(cluster);
          Agent agent = subscribe(server)) {
        List<Probe> probes = new ArrayList<>(Probe.allOf(server, cluster));
        probes.add(Probe.ofStorage(throughApi, cluster));
        awaitRecovery(probes, "the start");
        int threads = ownThreads().size();
        int connections = cluster.toApi.connections();

        injectFaults(cluster, probes);

        // Pools keep what is idle for a while, and each watch may have had two at once.
        assertThat(ownThreads()).hasSizeLessThan(3 * threads);
        assertThat(cluster.toApi.connections()).isLessThan(2 * connections);
        await().atMost(PATIENCE).until(cluster.toEtcd::connections, open -> open <= 2);
        assertEqualToFreshScan(cluster, server, throughApi, agent);
      }
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> {
                assertThat(ownThreads()).isSubsetOf(threadsBefore);
                assertThat(cluster.toApi.connections() + cluster.toEtcd.connections()).isZero();
              });
    }
    assertThat(survived).containsOnlyKeys(Fault.values());
    assertThat(markedAnswers.sum()).isPositive();
    System.out.printf(
        "Seed %d survived %s, with %s whole answers and %s marked ones.%n",
        SEED, survived, wholeAnswers, markedAnswers);
  }

  private static PlimsollServer serveAll(FaultyCluster cluster) {
    return ready(Clients.onFreePorts().start(cluster.withApiServerAndEtcd()));
  }

  private static PlimsollServer serveStorageThroughApi(FaultyCluster cluster) {
    return ready(
        Clients.onFreePorts()
            .enable("storage")
            .start(cluster.withApiServer().set("kubernetes.storage", "true")));
  }

  private static PlimsollServer ready(PlimsollServer server) {
    Clients.awaitReady(server);
    return server;
  }

  private static Agent subscribe(PlimsollServer server) {
    return new Agent(server, InsecureChannelCredentials.create(), NODE, KINDS);
  }

  private void injectFaults(FaultyCluster cluster, List<Probe> probes) throws InterruptedException {
    ScheduledExecutorService background = Executors.newScheduledThreadPool(2);
    try {
      repeat(background, cluster::writeStep, refused -> {});
      repeat(
          background, () -> probes.forEach(this::judge), failure -> wrong.add(failure.toString()));
      long end = System.nanoTime() + LENGTH.toNanos();
      while (survived.size() < Fault.values().length || System.nanoTime() - end < 0) {
        // The short run overlaps more faults, so that it gets through them all.
        runRound(cluster, probes, draw(LENGTH.isZero() ? 4 : random.nextInt(1, 4)));
      }
    } finally {
      background.shutdown();
      background.awaitTermination(PATIENCE.toSeconds(), SECONDS);
    }
  }

  private static void repeat(
      ScheduledExecutorService on, Runnable task, Consumer<RuntimeException> onFailure) {
    Future<?> unused =
        on.scheduleWithFixedDelay(
            () -> {
              try {
                task.run();
              } catch (RuntimeException e) {
                onFailure.accept(e);
              }
            },
            0,
            PACE.toMillis(),
            MILLISECONDS);
  }

  /** Draws from a shuffled deck, so that the kinds come equally often. */
  private Set<Fault> draw(int most) {
    if (deck.isEmpty()) {
      List<Fault> all = Arrays.asList(Fault.values());
      Collections.shuffle(all, random);
      deck.addAll(all);
    }
    Set<Fault> drawn = EnumSet.noneOf(Fault.class);
    while (drawn.size() < most && !deck.isEmpty()) {
      drawn.add(deck.pop());
    }
    return drawn;
  }

  private void runRound(FaultyCluster cluster, List<Probe> probes, Set<Fault> faults)
      throws InterruptedException {
    // A silent fault outlasts the lag that is allowed, or an answer that hid it would pass.
    long seconds =
        faults.stream().anyMatch(Fault::isSilent)
            ? MOST_LAG.toSeconds() + 2
            : random.nextInt(2, LENGTH.isZero() ? 5 : 16);
    String round = "%s for %d s, with seed %d".formatted(faults, seconds, SEED);
    System.out.println(LocalTime.now(ZoneOffset.UTC) + " " + round);
    Deque<Runnable> ends = new ArrayDeque<>();
    faults.forEach(fault -> ends.push(fault.begin(cluster)));
    SECONDS.sleep(seconds);
    ends.forEach(Runnable::run);

    awaitRecovery(probes, round);
    assertThat(wrong.stream().limit(2)).as(round).isEmpty();
    faults.forEach(fault -> survived.merge(fault, 1, Integer::sum));
  }

  private void judge(Probe probe) {
    Probe.Answer answer = probe.ask();
    (answer.claimsToBeWhole() ? wholeAnswers : markedAnswers).increment();
    if (!answer.isOk()) {
      wrong.add("no last answer: " + answer);
    } else if (answer.claimsToBeWhole()
        && !answer.heldSince(answer.askedAt() - MOST_LAG.toNanos())) {
      wrong.add("out of date but not marked: " + answer);
    }
  }

  private static void awaitRecovery(List<Probe> probes, String after) {
    long now = System.nanoTime();
    for (Probe probe : probes) {
      await("recovery after " + after)
          .pollDelay(Duration.ZERO)
          .pollInterval(PACE)
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(probe.ask())
                      .matches(answer -> answer.claimsToBeWhole() && answer.heldSince(now)));
    }
  }

  private static void assertEqualToFreshScan(
      FaultyCluster cluster, PlimsollServer server, PlimsollServer throughApi, Agent agent) {
    String keys = "storage?by=key&top=10000";
    try (PlimsollServer fresh = serveAll(cluster);
        PlimsollServer freshThroughApi = serveStorageThroughApi(cluster);
        Agent freshAgent = subscribe(fresh)) {
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> {
                for (String route : List.of("nodes", "replicas", "vpa/audit", "vpa/explain")) {
                  assertThat(report(server, route).toPrettyString())
                      .isEqualTo(report(fresh, route).toPrettyString());
                }
                assertThat(sizes(server, keys)).isNotEmpty().isEqualTo(sizes(fresh, keys));
                assertThat(sizes(throughApi, keys))
                    .isNotEmpty()
                    .isEqualTo(sizes(freshThroughApi, keys));
                assertThat(series(server)).containsExactlyInAnyOrderElementsOf(series(fresh));
                assertThat(agent.kinds()).contains(KINDS);
                assertThat(payloads(agent)).isEqualTo(payloads(freshAgent));
              });
    }
    assertThat(agent.outOfTurn).isEmpty();
    assertThat(agent.ended).isNotDone();
  }

  private static ObjectNode report(PlimsollServer server, String route) throws IOException {
    ObjectNode report =
        (ObjectNode) new JsonMapper().readTree(Clients.body(server, Port.HTTP, "/api/v1/" + route));
    assertThat(report.get("complete").asBoolean()).as("%s", report).isTrue();
    report.remove("sources");
    return report;
  }

  private static List<String> sizes(PlimsollServer server, String route) throws IOException {
    return report(server, route)
        .get("rows")
        .valueStream()
        .map(
            row ->
                row.required("key")
                    + " "
                    + row.required("valueBytes")
                    + " "
                    + row.required("revision"))
        .sorted()
        .toList();
  }

  /** What is counted or forecast since the start differs by its nature. */
  private static List<String> series(PlimsollServer server) throws IOException {
    return Clients.body(server, Port.METRICS, "/metrics")
        .lines()
        .filter(line -> line.startsWith("plimsoll_") && !line.contains("time_to_quota"))
        .map(line -> line.replaceFirst("(_total\\{.*}) \\S+$", "$1"))
        .toList();
  }

  private static Map<String, String> payloads(Agent agent) {
    return agent.known.values().stream()
        .collect(toMap(Wire.Event::getUid, event -> event.getMeta() + event.getStatus()));
  }

  private static Set<Thread> ownThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("plimsoll"))
        .collect(toSet());
  }
}
