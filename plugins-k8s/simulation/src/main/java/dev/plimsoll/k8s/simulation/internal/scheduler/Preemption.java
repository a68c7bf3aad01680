package dev.plimsoll.k8s.simulation.internal.scheduler;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.k8s.simulation.internal.cluster.Budgets;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The pods of lower priority whose removal lets a pod onto one node, as the scheduler picks them.
 */
record Preemption(Node node, List<Resident> victims, long violations) {
  /** As the scheduler does, it stops looking once it has this many nodes to choose from. */
  private static final int ENOUGH = 100;

  private static final Comparator<Preemption> MILDEST_FIRST =
      comparingLong(Preemption::violations)
          .thenComparingLong(
              one -> one.victims.stream().mapToLong(Resident::priority).max().orElse(0))
          .thenComparingLong(
              one ->
                  one.victims.stream().mapToLong(pod -> pod.priority() - Integer.MIN_VALUE).sum())
          .thenComparingInt(one -> one.victims.size());

  static Optional<Preemption> find(
      Attempt attempt, long priority, List<Filter> filters, Budgets budgets) {
    List<Filter> firm =
        filters.stream().filter(filter -> filter.effect() == Filter.Effect.EXCLUDES).toList();
    return attempt.cluster().chance.shuffled(attempt.nodes()).stream()
        .filter(node -> Attempt.passes(node, firm))
        .flatMap(node -> on(node, attempt.cluster(), priority, filters, budgets).stream())
        .limit(ENOUGH)
        .min(MILDEST_FIRST);
  }

  /** Takes every lower pod away, and then puts back as many as still leave room. */
  private static Optional<Preemption> on(
      Node node, Cluster cluster, long priority, List<Filter> filters, Budgets budgets) {
    List<Resident> lower =
        cluster.chance.shuffled(
            node.pods().stream().filter(pod -> pod.priority() < priority).toList());
    if (lower.isEmpty()) {
      return Optional.empty();
    }
    lower.forEach(cluster::detach);
    boolean helps = Attempt.passes(node, filters);
    lower.forEach(pod -> cluster.attach(pod, node));
    if (!helps) {
      return Optional.empty();
    }
    Set<Resident> guarded = lower.stream().filter(pod -> isGuarded(pod, budgets)).collect(toSet());
    lower.sort(
        comparing((Resident pod) -> guarded.contains(pod))
            .thenComparingLong(Resident::priority)
            .reversed());
    lower.forEach(cluster::detach);
    List<Resident> victims = new ArrayList<>();
    for (Resident pod : lower) {
      cluster.attach(pod, node);
      if (!Attempt.passes(node, filters)) {
        cluster.detach(pod);
        victims.add(pod);
      }
    }
    victims.forEach(pod -> cluster.attach(pod, node));
    return Optional.of(
        new Preemption(node, victims, victims.stream().filter(guarded::contains).count()));
  }

  private static boolean isGuarded(Resident pod, Budgets budgets) {
    return budgets.of(pod).orElse(List.of()).stream().anyMatch(budget -> !budget.allows(pod));
  }
}
