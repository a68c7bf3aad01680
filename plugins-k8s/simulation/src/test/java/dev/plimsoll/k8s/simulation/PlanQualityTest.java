package dev.plimsoll.k8s.simulation;

import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.ownedBy;
import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultiset;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares plans of seeded clusters with the best there is, and with two simpler searches. All are
 * held to one standard: a forecast of the drain is certain that every pod fits, and finds nothing.
 * {@code -Dplans.clusters=N} sets the number of small clusters.
 */
@Tag("slow")
class PlanQualityTest {
  private static final Logger LOG = System.getLogger(PlanQualityTest.class.getName());
  private static final int CLUSTERS = Integer.getInteger("plans.clusters", 6);

  @TempDir Path folder;

  /** Nodes of three sizes, and pods that were put wherever they had room. */
  private static final class Seeded {
    final StringBuilder yaml = new StringBuilder();
    final Map<String, int[]> sizes = new LinkedHashMap<>();
    final Map<String, int[]> used = new HashMap<>();
    private final SplittableRandom random;

    Seeded(int seed, int nodes) {
      random = new SplittableRandom(seed).split();
      for (int n = 0; n < nodes; n++) {
        int cores = List.of(2, 4, 4, 4, 8).get(random.nextInt(5));
        sizes.put("n" + n, new int[] {1000 * cores, 4096 * cores});
        used.put("n" + n, new int[2]);
        yaml.append(
            object(
                "v1",
                "Node",
                "name: n%d, labels: {kubernetes.io/hostname: n%1$d, third: t%d}"
                    .formatted(n, n % 3),
                "status: {allocatable: {cpu: %d, memory: %dGi, pods: 110}}"
                    .formatted(cores, 4 * cores)));
      }
      yaml.append(
          object(
              "policy/v1",
              "PodDisruptionBudget",
              "name: pin",
              "spec: {maxUnavailable: 0, selector: {matchLabels: {pinned: 'true'}}}"));
      double wanted = (0.3 + 0.3 * random.nextDouble()) * total(sizes, sizes.keySet(), 0);
      for (int app = 0; app < 10 * nodes && total(used, used.keySet(), 0) < wanted; app++) {
        addWorkload("app" + app);
      }
    }

    private void addWorkload(String name) {
      int cpu = List.of(100, 250, 500, 500, 750, 1000, 1500, 2000).get(random.nextInt(8));
      int memory = 256 << random.nextInt(5);
      int kind = random.nextInt(20);
      boolean apart = kind < 3;
      boolean choosy = kind == 3 || kind == 4;
      List<String> nodes = new ArrayList<>(sizes.keySet());
      for (int pod = kind == 5 ? 1 : 1 + random.nextInt(4); pod > 0; pod--) {
        String node = nodes.get(random.nextInt(nodes.size()));
        int[] own = used.get(node);
        if (own[0] + cpu <= sizes.get(node)[0]
            && own[1] + memory <= sizes.get(node)[1]
            && (!choosy || Integer.parseInt(node.substring(1)) % 3 == 0)) {
          own[0] += cpu;
          own[1] += memory;
          nodes.removeIf(other -> apart && other.equals(node));
          yaml.append(
              object(
                  "v1",
                  "Pod",
                  "name: %s-%d, labels: {app: %1$s, pinned: '%b'}".formatted(name, pod, kind == 5)
                      + ownedBy("apiVersion: apps/v1, kind: ReplicaSet, name: " + name),
                  "spec: {nodeName: %s, %s containers: [{name: app, resources: {requests: {cpu: %dm, memory: %dMi}}}]}"
                      .formatted(
                          node,
                          apart
                              ? "affinity: {podAntiAffinity:"
                                  + " {requiredDuringSchedulingIgnoredDuringExecution:"
                                  + " [{topologyKey: kubernetes.io/hostname, labelSelector:"
                                  + " {matchLabels: {app: "
                                  + name
                                  + "}}}]}},"
                              : choosy ? "nodeSelector: {third: t0}," : "",
                          cpu,
                          memory)));
        }
      }
    }

    static long total(Map<String, int[]> amounts, Collection<String> nodes, int resource) {
      return nodes.stream().mapToLong(node -> amounts.get(node)[resource]).sum();
    }

    boolean holds(Plimsoll host, Collection<String> gone) {
      Set<String> all = sizes.keySet();
      if (IntStream.range(0, 2)
          .anyMatch(
              one -> total(used, all, one) > total(sizes, all, one) - total(sizes, gone, one))) {
        return false;
      }
      Forecast forecast =
          host.resolve(new ForecastOf(Scenario.NONE.draining(gone))).answer().orElseThrow();
      return forecast.findings().isEmpty()
          && forecast.pods().stream().allMatch(pod -> pod.fits().orElse(false));
    }

    List<String> byFullness() {
      return sizes.keySet().stream()
          .sorted(
              comparingDouble(
                  node ->
                      Math.max(
                          used.get(node)[0] / (double) sizes.get(node)[0],
                          used.get(node)[1] / (double) sizes.get(node)[1])))
          .toList();
    }

    /** Takes each node in turn, if it can go beside those that were taken. */
    int emptiestFirst(Plimsoll host) {
      List<String> gone = new ArrayList<>();
      for (String node : byFullness()) {
        gone.add(node);
        if (!holds(host, gone)) {
          gone.remove(node);
        }
      }
      return gone.size();
    }

    /** Takes the longest start of the sorted list that can go. */
    int longestPrefix(Plimsoll host) {
      return IntStream.iterate(sizes.size(), count -> count - 1)
          .filter(count -> count == 0 || holds(host, byFullness().subList(0, count)))
          .findFirst()
          .orElseThrow();
    }

    /** Tries every set that is larger than one which is known to hold. */
    int best(Plimsoll host, int known) {
      return IntStream.iterate(sizes.size(), count -> count - 1)
          .filter(
              count ->
                  count == known
                      || Sets.combinations(sizes.keySet(), count).stream()
                          .anyMatch(gone -> holds(host, gone)))
          .findFirst()
          .orElseThrow();
    }
  }

  private int planAndCompare(Seeded cluster, Plimsoll host, Multiset<String> tally) {
    List<String> remove = host.resolve(new PlanOf(Scenario.NONE)).answer().orElseThrow().remove();
    int greedy = cluster.emptiestFirst(host);
    int prefix = cluster.longestPrefix(host);
    assertThat(cluster.holds(host, remove)).as("%s of%n%s", remove, cluster.yaml).isTrue();
    tally.add("clusters");
    tally.add("behind a baseline", remove.size() < Math.max(greedy, prefix) ? 1 : 0);
    tally.add("freed by the plan", remove.size());
    tally.add("freed by emptiest first", greedy);
    tally.add("freed by prefixes", prefix);
    return remove.size();
  }

  @Test
  void onASmallClusterThePlanIsTheBestThereIs() {
    Multiset<String> tally = TreeMultiset.create();
    for (int seed = 0; seed < CLUSTERS; seed++) {
      Seeded cluster = new Seeded(seed, 6 + seed % 3);
      try (Plimsoll host = Hosts.offline(folder, cluster.yaml.toString()).start()) {
        int freed = planAndCompare(cluster, host, tally);
        int best = cluster.best(host, freed);
        assertThat(best - freed).as("seed %d", seed).isLessThanOrEqualTo(1);
        tally.add("the best", best == freed ? 1 : 0);
      }
    }
    LOG.log(Level.INFO, tally);
    assertThat(100 * tally.count("the best")).isGreaterThanOrEqualTo(95 * CLUSTERS);
    assertThat(tally.count("behind a baseline")).isZero();
    assertThat(tally.count("freed by the plan")).isGreaterThan(tally.count("freed by prefixes"));
  }

  /** A forecast of so many pods has few runs, and calls the pods that only just fit unknown. */
  @Test
  void onALargeOneAForecastIsCertainOfThePlan() {
    Seeded cluster = new Seeded(0, 400);
    try (Plimsoll host = Hosts.offline(folder, cluster.yaml.toString()).start()) {
      List<String> remove = host.resolve(new PlanOf(Scenario.NONE)).answer().orElseThrow().remove();

      assertThat(remove).hasSizeGreaterThan(50);
      assertThat(cluster.holds(host, remove)).isTrue();
    }
  }

  @Test
  void onALargerOneItFreesAsManyAsTheSimplerSearches() {
    Multiset<String> tally = TreeMultiset.create();
    for (int seed = 0; seed < CLUSTERS / 5; seed++) {
      Seeded cluster = new Seeded(1000 + seed, 15 + 5 * (seed % 4));
      try (Plimsoll host = Hosts.offline(folder, cluster.yaml.toString()).start()) {
        planAndCompare(cluster, host, tally);
      }
    }
    LOG.log(Level.INFO, tally);
    assertThat(tally.count("behind a baseline")).isZero();
    assertThat(tally.count("freed by the plan")).isPositive();
  }
}
