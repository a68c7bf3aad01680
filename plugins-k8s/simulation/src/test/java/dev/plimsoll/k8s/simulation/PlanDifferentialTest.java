package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.testkit.RealServers;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Carries out the plans for seeded clusters with {@code kubectl drain}, under the real controllers
 * and scheduler. {@code -Dplans=N} sets their number, and {@code -Dplans.first=N} the first seed.
 */
@RealServers({"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"})
class PlanDifferentialTest {
  private static final Logger LOG = System.getLogger(PlanDifferentialTest.class.getName());
  private static final int PLANS = Integer.getInteger("plans", 8);
  private static final int FIRST = Integer.getInteger("plans.first", 0);
  private static final int BATCH = 110;

  @TempDir Path folder;

  private final Multiset<String> tally = TreeMultiset.create();
  private final List<String> wrong = new ArrayList<>();

  @Test
  void noPlanLeavesAPodWaitingUnlessItSaysSo() {
    for (List<World> batch :
        Lists.partition(
            IntStream.range(FIRST, FIRST + PLANS).mapToObj(seed -> new World(seed, 2)).toList(),
            BATCH)) {
      try (ControlPlane plane = new ControlPlane()) {
        judge(batch, plane);
      }
      LOG.log(Level.INFO, tally + "\n" + String.join("\n", wrong));
    }
    assertThat(wrong).isEmpty();
    assertThat(tally.count("nodes drained")).isGreaterThanOrEqualTo(PLANS);
    assertThat(tally.count("pods moved")).isPositive();
  }

  private void judge(List<World> worlds, ControlPlane plane) {
    Inventory before = DifferentialTest.build(worlds, plane);
    Map<World, Plan> plans =
        Maps.toMap(
            worlds,
            world -> {
              try (Plimsoll host = before.open(world, world.release, folder)) {
                return host.resolve(new PlanOf(Scenario.NONE)).answer().orElseThrow();
              }
            });
    List<String> joined = new ArrayList<>();
    plans.forEach(
        (world, plan) -> {
          world.scenario = Scenario.NONE.draining(plan.remove());
          for (Plan.Addition some : plan.add()) {
            for (int n = 0; n < some.count(); n++) {
              joined.add(some.like() + "-new-" + n);
              plane.join(world.node(some.like() + "-new-" + n, some.like()));
            }
          }
        });
    tally.add("nodes added", joined.size());
    if (!joined.isEmpty()) {
      plane.settle();
      plane.forEach(joined, plane::open);
      plane.settle();
    }
    plane.forEach(worlds, world -> world.release.forEach(plane::apply));
    plane.settle();
    Inventory released = new Inventory(plane);
    plane.forEach(plans.values(), plan -> plan.remove().forEach(plane::cordon));
    Map<World, Process> drains = new HashMap<>();
    plans.forEach(
        (world, plan) -> {
          if (!plan.remove().isEmpty()) {
            drains.put(world, plane.drain(plan.remove()));
          }
        });
    plane.settle();
    Inventory after = new Inventory(plane);
    plans.forEach(
        (world, plan) ->
            compare(
                plan,
                new Reality(world, released, Optional.empty()),
                new Reality(world, after, Optional.ofNullable(drains.get(world)))));
  }

  /** A workload that the plan says it cannot help must at least lose no pod by the drain. */
  private void compare(Plan plan, Reality undrained, Reality real) {
    World world = real.world();
    Set<String> unhelped =
        plan.unhelped().stream().map(trouble -> trouble.workload().name()).collect(toSet());
    List<String> troubles =
        new ArrayList<>(real.drainEnded() ? List.of() : List.of("the drain does not end"));
    for (World.Workload workload : world.workloads.values()) {
      String name = workload.name();
      if (undrained.podsOf(name).isEmpty() && !world.release.contains(world.manifest(workload))) {
        tally.add("workloads that never had a pod");
      } else if (!unhelped.contains(name)) {
        real.troubleOf(workload).ifPresent(troubles::add);
      } else if (real.running(name) < undrained.running(name)) {
        troubles.add(name + " has lost pods");
      }
      if (!workload.kind().equals("DaemonSet")) {
        tally.add(
            "pods moved",
            (int)
                undrained.podsOf(name).stream()
                    .map(Reality::nodeOf)
                    .filter(plan.remove()::contains)
                    .count());
      }
    }
    tally.add(
        plan.remove().isEmpty() && plan.add().isEmpty()
            ? "plans that change nothing"
            : "plans carried out");
    tally.add("nodes drained", plan.remove().size());
    tally.add("plans that name unhelped workloads", Math.min(1, unhelped.size()));
    if (!troubles.isEmpty()) {
      wrong.add(
          "%s in %s, adding %s, unhelped %s%n  before %s%n  after %s"
              .formatted(troubles, world, plan.add(), plan.unhelped(), undrained, real));
    }
  }
}
