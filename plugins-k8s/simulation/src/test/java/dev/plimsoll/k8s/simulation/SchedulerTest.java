package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Has kube-scheduler judge our filters, on pods with every kind of constraint. Every situation is
 * built and predicted before the scheduler starts, so that it starts with all of them in view.
 * {@code -Dsituations=N} sets their number.
 */
@RealServers({"etcd", "kube-apiserver", "kube-scheduler"})
class SchedulerTest {
  private static final Logger LOG = System.getLogger(SchedulerTest.class.getName());
  private static final int SITUATIONS = Integer.getInteger("situations", 200);

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static ApiServer api;
  private static List<Placement> pending;

  @BeforeAll
  static void predictAndThenStartTheScheduler(ApiServer server) {
    api = server;
    for (String name : Situation.NAMESPACES) {
      post(
          "/api/v1/namespaces",
          "{'metadata': {'name': '%s', 'labels': {'colour': '%1$s'}}}".formatted(name));
      // The scheduler does not even try a pod whose device claim is missing.
      if (api.get("/apis").contains("\"resource.k8s.io/v1\"")) {
        post(
            "/apis/resource.k8s.io/v1/namespaces/" + name + "/resourceclaims",
            "{'metadata': {'name': 'gpu'}, 'spec': {}}");
      }
    }
    String classes = "/apis/scheduling.k8s.io/v1/priorityclasses";
    post(classes, "{'metadata': {'name': 'urgent'}, 'value': 9}");
    post(classes, "{'metadata': {'name': 'patient'}, 'value': 9, 'preemptionPolicy': 'Never'}");
    IntStream.range(0, SITUATIONS)
        .parallel()
        .forEach(seed -> new Situation(server, seed).addPending());
    try (Plimsoll plimsoll = Hosts.live(api.kubeconfig()).start()) {
      Resolution<Forecast> forecast = plimsoll.resolve(new ForecastOf(Scenario.NONE));
      assertThat(forecast.reasons()).isEmpty();
      pending =
          forecast.answer().orElseThrow().pods().stream()
              .filter(pod -> pod.cause() == Placement.Cause.WAITING)
              .toList();
    }
    api.startScheduler();
  }

  @Test
  void aPendingPodFitsIfAndOnlyIfTheSchedulerBindsIt() {
    assertThat(pending).hasSize(SITUATIONS);
    SoftAssertions softly = new SoftAssertions();
    for (Placement placement : pending) {
      if (placement.fits().isPresent()) {
        Value pod = decided(placement.pod());
        // With no kubelet to end its victims, a pod that preempts gets no further than its
        // nomination.
        softly
            .assertThat(isBound(pod) || pod.at("status.nominatedNodeName").isPresent())
            .as(() -> describe(placement, pod))
            .isEqualTo(placement.fits().get());
      }
    }
    softly.assertAll();

    Map<String, Long> verdicts = tally(pending);
    LOG.log(Level.INFO, "pending pods: " + verdicts);
    assertThat(verdicts.get("true")).isGreaterThan(SITUATIONS / 4);
    assertThat(verdicts.get("false")).isGreaterThan(SITUATIONS / 4);
    assertThat(verdicts.get("null")).isLessThan(SITUATIONS / 8);
  }

  /** Waits until the scheduler has bound a pod or refused it, and returns the pod. */
  private static Value decided(ObjectRef ref) {
    String path = "/api/v1/namespaces/" + ref.namespace() + "/pods/" + ref.name();
    return await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .until(
            () -> Hosts.json(api.get(path)),
            pod -> isBound(pod) || !pod.at("status.conditions").elements().isEmpty());
  }

  private static boolean isBound(Value pod) {
    return pod.at("spec.nodeName").isPresent();
  }

  private static String describe(Placement placement, Value pod) {
    return "%s%n%s%n%s".formatted(placement, pod.get("spec").json(), pod.get("status").json());
  }

  private static Map<String, Long> tally(List<Placement> placements) {
    return placements.stream()
        .collect(
            groupingBy(one -> String.valueOf(one.fits().orElse(null)), TreeMap::new, counting()));
  }

  private static void post(String path, String json) {
    api.send("POST", path, json.replace('\'', '"'));
  }
}
