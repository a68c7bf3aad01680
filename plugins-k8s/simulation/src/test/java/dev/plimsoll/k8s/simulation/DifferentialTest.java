package dev.plimsoll.k8s.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.testkit.RealServers;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Predicts seeded scenarios, and then has the real API server, controllers, scheduler and {@code
 * kubectl drain} carry them out, and each fix that was offered. {@code -Dscenarios=N} sets their
 * number, and {@code -Dscenarios.first=N} the first seed.
 */
@RealServers({"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"})
class DifferentialTest {
  private static final Logger LOG = System.getLogger(DifferentialTest.class.getName());
  private static final int SCENARIOS = Integer.getInteger("scenarios", 40);
  private static final int FIRST = Integer.getInteger("scenarios.first", 0);

  /**
   * The worlds of one control plane. The controllers' work for each grows with the nodes of all.
   */
  private static final int BATCH = 125;

  @TempDir Path folder;

  private final Multiset<String> tally = TreeMultiset.create();
  private final List<String> wrong = new ArrayList<>();

  @Test
  void whatIsPredictedWithCertaintyHappensAndEachFixWorks() {
    for (List<World> batch :
        Lists.partition(
            IntStream.range(FIRST, FIRST + SCENARIOS).mapToObj(World::new).toList(), BATCH)) {
      try (ControlPlane plane = new ControlPlane()) {
        judge(batch, plane);
      }
      LOG.log(Level.INFO, tally + "\n" + String.join("\n", wrong));
    }
    assertThat(wrong).isEmpty();
    assertThat(tally.count("FINE, really fine")).isGreaterThan(SCENARIOS / 5);
    assertThat(tally.count("TROUBLE, really trouble")).isGreaterThan(SCENARIOS / 5);
    assertThat(tally.count("UNKNOWN, really fine") + tally.count("UNKNOWN, really trouble"))
        .isLessThan(SCENARIOS / 5);
    assertThat(tally.count("fix worked")).isPositive();
  }

  /** Makes the worlds as they are before their scenarios. */
  static Inventory build(List<World> worlds, ControlPlane plane) {
    plane.forEach(worlds, world -> world.beforeWorkloads.forEach(plane::apply));
    plane.forEach(worlds, world -> world.firstWorkloads.forEach(plane::apply));
    plane.settle();
    plane.forEach(worlds, world -> world.afterWorkloads.forEach(plane::apply));
    await()
        .pollInterval(Duration.ofSeconds(1))
        .atMost(Duration.ofMinutes(5))
        .until(
            () ->
                haveStatus(plane, "v1", "ResourceQuota", "used")
                    && haveStatus(plane, "policy/v1", "PodDisruptionBudget", "observedGeneration"));

    Inventory built = new Inventory(plane);
    // A Job that was preempted while its world was made has failed before any scenario.
    for (World world : worlds) {
      built.of(world, "Job").stream()
          .filter(job -> job.at("status.conditions").isPresent())
          .forEach(job -> world.workloads.remove(job.at("metadata.name").text()));
    }
    return built;
  }

  private void judge(List<World> worlds, ControlPlane plane) {
    Inventory before = build(worlds, plane);
    List<Prediction> predictions =
        worlds.stream()
            .map(
                world ->
                    new Prediction(
                        world, before.forecast(world, world.release, world.scenario, folder)))
            .toList();
    Map<World, Process> drains = carryOut(worlds, plane);
    Inventory after = new Inventory(plane);
    Map<Prediction, Fix> fixes = new LinkedHashMap<>();
    for (Prediction predicted : predictions) {
      World world = predicted.world();
      Reality real = new Reality(world, after, Optional.ofNullable(drains.get(world)));
      compare(predicted, real);
      Fix.ofScenario(predicted, real)
          .or(() -> Fix.ofPendingPod(after.forecast(world, List.of(), Scenario.NONE, folder), real))
          .ifPresent(fix -> fixes.put(predicted, fix));
    }

    plane.forEach(fixes.values(), fix -> fix.action().accept(plane));
    plane.settle();
    Inventory fixed = new Inventory(plane);
    fixes.forEach(
        (predicted, fix) -> {
          Reality real =
              new Reality(
                  predicted.world(), fixed, Optional.ofNullable(drains.get(predicted.world())));
          note(fix.worked().test(real), "fix worked", "fix failed", fix.words(), predicted, real);
        });
  }

  private static boolean haveStatus(
      ControlPlane plane, String apiVersion, String kind, String field) {
    return plane
        .send("GET", ControlPlane.collection(apiVersion, kind, ""), "")
        .get("items")
        .elements()
        .stream()
        .allMatch(object -> object.at("status." + field).isPresent());
  }

  /** Takes the steps in a scenario's order, each once the cluster has settled after the last. */
  private static Map<World, Process> carryOut(List<World> worlds, ControlPlane plane) {
    Queue<String> joined = new ConcurrentLinkedQueue<>();
    plane.forEach(
        worlds,
        world ->
            world
                .scenario
                .added()
                .forEach(
                    (like, count) -> {
                      for (int n = 1; n <= count; n++) {
                        plane.join(world.node(like + "-new-" + n, like));
                        joined.add(like + "-new-" + n);
                      }
                    }));
    plane.settle();
    plane.forEach(joined, plane::open);
    plane.settle();
    plane.forEach(worlds, world -> world.release.forEach(plane::apply));
    plane.settle();
    plane.forEach(worlds, world -> world.scenario.lost().forEach(plane::fail));
    plane.evictFromFailedNodes();
    plane.settle();
    plane.recountQuotas();
    plane.settle();
    plane.forEach(worlds, world -> world.scenario.drained().forEach(plane::cordon));
    Map<World, Process> drains = new HashMap<>();
    worlds.stream()
        .filter(world -> !world.scenario.drained().isEmpty())
        .forEach(world -> drains.put(world, plane.drain(world.scenario.drained())));
    plane.settle();
    return drains;
  }

  private void compare(Prediction predicted, Reality real) {
    boolean fine = real.troubles().isEmpty();
    Prediction.Verdict verdict = predicted.verdict();
    String outcome = verdict + (fine ? ", really fine" : ", really trouble");
    note(
        verdict == Prediction.Verdict.UNKNOWN || fine == (verdict == Prediction.Verdict.FINE),
        outcome,
        outcome,
        "",
        predicted,
        real);
    predicted
        .claims(real)
        .forEach(
            (claim, holds) ->
                note(
                    holds,
                    claim.replaceAll(":.*", " held"),
                    claim.replaceAll(":.*", " failed"),
                    claim,
                    predicted,
                    real));
  }

  private void note(
      boolean right,
      String ifRight,
      String ifWrong,
      String what,
      Prediction predicted,
      Reality real) {
    tally.add(right ? ifRight : ifWrong);
    if (!right) {
      wrong.add("%s (%s) in %s%n  %s".formatted(ifWrong, what, predicted, real));
    }
  }
}
