package dev.plimsoll.k8s.simulation.internal.scheduler;

import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The scheduler's filters and scores, for trials that move pods by hand. It binds nothing and
 * preempts nothing, and it takes a doubt for a refusal.
 */
public final class Seating {
  /**
   * What keeps a pod off the most nodes.
   *
   * @param cure the change to the pod that the reason's fix describes, if it has one
   */
  public record Refusal(Reason reason, UnaryOperator<Pod> cure) {}

  /** The remedies of these change only the pod, and in the same way for all its replicas. */
  private static final List<ForecastCode> CURABLE =
      List.of(
          ForecastCode.POD_ANTI_AFFINITY,
          ForecastCode.POD_AFFINITY,
          ForecastCode.TOPOLOGY_SPREAD,
          ForecastCode.NODE_SELECTOR,
          ForecastCode.NODE_AFFINITY,
          ForecastCode.HOST_PORT);

  private final Cluster cluster;
  private final Claims claims;
  private int next;

  public Seating(Cluster cluster, Claims claims) {
    this.cluster = cluster;
    this.claims = claims;
  }

  /**
   * Returns the best of the first few nodes that take a pod. Each search starts where one ended.
   */
  public Optional<Node> find(Resident pod, List<Node> nodes, int choices) {
    Attempt attempt = new Attempt(pod, cluster, claims);
    List<Filter> filters = attempt.filters();
    List<Node> feasible = new ArrayList<>();
    for (int tried = 0; tried < nodes.size() && feasible.size() < choices; tried++) {
      next = (next + 1) % nodes.size();
      Node node = nodes.get(next);
      if (node.hasRoomFor(pod.demand()) && isClear(node, filters)) {
        feasible.add(node);
      }
    }
    return feasible.isEmpty() ? Optional.empty() : Optional.of(Scores.best(attempt, feasible));
  }

  public boolean takes(Node node, Resident pod) {
    return node.hasRoomFor(pod.demand())
        && isClear(node, new Attempt(pod, cluster, claims).filters());
  }

  private static boolean isClear(Node node, List<Filter> filters) {
    for (Filter filter : filters) {
      if (filter.catches().test(node)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns why none of some nodes takes a pod. If any would but for the pods on it, only those are
   * considered. Of rules that catch as many, one with a cure wins, and else the first.
   */
  public Refusal whyNot(Resident pod, List<Node> nodes) {
    List<Filter> filters = new Attempt(pod, cluster, claims).filters();
    List<Filter> firm =
        filters.stream().filter(filter -> filter.effect() != Filter.Effect.YIELDS).toList();
    List<Node> eligible = nodes.stream().filter(node -> isClear(node, firm)).toList();
    List<Node> considered = eligible.isEmpty() ? nodes : eligible;
    Refusal worst =
        new Refusal(
            ForecastCode.NO_NODES.because("there is no node to put it on"),
            UnaryOperator.identity());
    int most = 0;
    for (Filter filter : eligible.isEmpty() ? firm : filters) {
      List<Node> caught = considered.stream().filter(filter.catches()).toList();
      if (!caught.isEmpty() && caught.size() >= most) {
        Refusal refusal = refusal(filter, caught.get(0));
        worst = caught.size() > most || !refusal.reason.fix().isEmpty() ? refusal : worst;
        most = caught.size();
      }
    }
    return worst;
  }

  private static Refusal refusal(Filter filter, Node node) {
    Reason why = filter.reason().apply(node);
    Optional<Remedy> remedy =
        CURABLE.stream().anyMatch(code -> code.is(why))
            ? filter.remedy().apply(node)
            : Optional.empty();
    return new Refusal(
        new Reason(why.code(), why.message(), remedy.map(Remedy::sentence).orElse("")),
        remedy.map(Remedy::toPod).orElse(UnaryOperator.identity()));
  }
}
