package dev.plimsoll.k8s.simulation.internal.eviction;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.k8s.model.Constraints;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Taint;
import dev.plimsoll.k8s.simulation.internal.cluster.Budgets;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Does what {@code kubectl drain --ignore-daemonsets --force --delete-emptydir-data} would, and
 * notes each pod for which one of the last two flags is needed.
 */
public final class Drain {
  private static final String JOB_FINALIZER = "batch.kubernetes.io/job-tracking";
  private static final Reason BUDGETS_UNREAD =
      ForecastCode.BUDGET_UNKNOWN.because("its PodDisruptionBudgets could not be read");
  private static final Reason BUDGETS_LEFT_OUT =
      ForecastCode.BUDGET_UNKNOWN.because(
          "the files have no PodDisruptionBudgets, so it is not known whether one would refuse the"
              + " eviction");
  private static final Reason COMES_BACK =
      ForecastCode.TOLERATES_CORDON.because(
          "it tolerates the cordon, so it may come back to a drained node");

  /**
   * Some runs drain up to this many nodes one after another, as kubectl does, and the others all at
   * once.
   */
  private static final int MOST_IN_TURN = 16;

  private final Cluster cluster;
  private final Picture picture;
  private final Budgets budgets;
  private List<Resident> waiting = new ArrayList<>();
  private boolean inTurn;

  public Drain(Cluster cluster, Budgets budgets) {
    this.cluster = cluster;
    this.budgets = budgets;
    picture = cluster.picture;
  }

  /** Cordons all the nodes, before it evicts any pod. */
  public void start(List<Node> nodes) {
    inTurn = nodes.size() <= MOST_IN_TURN && cluster.chance.goesInTurn();
    nodes.forEach(node -> cluster.close(node, NodeState::drained));
    for (Node node : nodes) {
      for (Resident pod : node.pods()) {
        if (pod.isActive() && !pod.belongsToNode()) {
          noteHindrances(pod, node, nodes, cluster.displace(pod, Placement.Cause.EVICTED));
          waiting.add(pod);
        }
      }
    }
    Set<String> names = nodes.stream().map(Node::name).collect(toSet());
    for (Resident pod : cluster.residents()) {
      Picture.Entry entry = pod.entry;
      if (entry != null
          && entry.terminating()
          && names.contains(entry.draft().node())
          && !pod.belongsToNode()) {
        whyStuck(pod)
            .ifPresent(
                why ->
                    cluster.report(
                        picture.workloadOf(pod.draft(), pod.ref()),
                        ForecastCode.STUCK_TERMINATING.because(why)));
      }
    }
  }

  private Optional<String> whyStuck(Resident pod) {
    String finalizers =
        pod.draft().json().at("metadata.finalizers").elements().stream()
            .map(Value::text)
            .filter(name -> !name.equals(JOB_FINALIZER))
            .collect(joining(", "));
    String deleted =
        "pod " + pod.draft().name() + " is being deleted, and the drain waits for it: ";
    return finalizers.isEmpty()
        ? Optional.of(deleted + "its grace period is long over")
            .filter(any -> cluster.isOverdue(pod))
        : Optional.of(deleted + "it is held by finalizer " + finalizers);
  }

  private void noteHindrances(Resident pod, Node node, List<Node> drained, Story story) {
    if (pod.entry != null) {
      pod.entry.defect().ifPresent(defect -> story.mayFail(defect));
    }
    if (pod.pod().volumes().emptyDir()) {
      story.note(
          ForecastCode.LOCAL_DATA.because(
              "it has an emptyDir, whose data goes with it, and kubectl drain evicts it only with"
                  + " --delete-emptydir-data"));
    }
    Picture.DO_NOT_DISRUPT.forEach(
        (key, value) -> {
          if (pod.draft().annotation(key).equals(value)) {
            story.note(
                ForecastCode.DO_NOT_DISRUPT.because(
                    "it has "
                        + key
                        + "="
                        + value
                        + ", which kubectl drain ignores and a node autoscaler obeys"));
          }
        });
    if (node.state().isNotReady()) {
      story.note(
          ForecastCode.STUCK_TERMINATING.because(
              "its node is not ready, so no kubelet ends it and the drain waits"));
    }
    Constraints own = pod.pod().constraints();
    if (own.tolerations().cover(Taint.UNSCHEDULABLE)
        && pod.draft().controller().isPresent()
        && drained.stream()
            .anyMatch(
                one ->
                    own.selects(one.state())
                        && own.tolerations().lackingFor(one.state()).isEmpty())) {
      story.note(COMES_BACK);
      story.mayFail(COMES_BACK);
    }
    if (budgets.of(pod).isEmpty() || budgets.areLeftOut()) {
      story.note(budgets.areLeftOut() ? BUDGETS_LEFT_OUT : BUDGETS_UNREAD);
    }
  }

  /** Evicts each pod that may go now, and returns whether there was one. */
  public boolean round() {
    Optional<String> due =
        waiting.stream()
            .filter(pod -> inTurn && pod.isActive())
            .map(pod -> requireNonNull(pod.node()).name())
            .min(naturalOrder());
    List<Resident> now = cluster.chance.shuffled(waiting);
    waiting = new ArrayList<>();
    for (Resident pod : now) {
      if (pod.isActive()) {
        boolean later =
            due.filter(node -> !node.equals(requireNonNull(pod.node()).name())).isPresent();
        // A delay asks for another round, so a pod that cannot go in any case must not draw one.
        if (later || objection(pod).isPresent() || cluster.chance.delays()) {
          waiting.add(pod);
        } else {
          evict(pod);
        }
      }
    }
    return waiting.size() < now.size();
  }

  private void evict(Resident pod) {
    cluster.evict(pod, Placement.Cause.EVICTED, !requireNonNull(pod.node()).state().isNotReady());
  }

  /** A pod that has not started is evicted whatever its budget says. */
  private Optional<Supplier<Reason>> objection(Resident pod) {
    for (SimulationRule rule : picture.rules) {
      Optional<Reason> why = rule.whyNotEvicted(picture.candidate(pod.draft()));
      if (why.isPresent()) {
        return Optional.of(why::get);
      }
    }
    List<Budgets.Account> covering = budgets.of(pod).orElse(List.of());
    if (covering.isEmpty()
        || (pod.entry != null
            && !pod.entry.draft().node().isEmpty()
            && pod.draft().json().at("status.phase").text().equals("Pending"))) {
      return Optional.empty();
    }
    if (covering.size() > 1) {
      return Optional.of(
          () ->
              ForecastCode.DISRUPTION_BUDGET.because(
                  "it is under more than one PodDisruptionBudget, so it cannot be evicted: "
                      + covering.stream()
                          .map(account -> account.budget.object().name())
                          .collect(joining(", "))));
    }
    return covering.get(0).allows(pod)
        ? Optional.empty()
        : Optional.of(() -> refusal(covering.get(0), pod));
  }

  /** The fix lets one pod go at a time, and so holds only where the pod is replaced. */
  private static Reason refusal(Budgets.Account account, Resident pod) {
    ObjectRef budget = account.budget.object().ref();
    String fix =
        account.healthy() == 0
            ? "Set unhealthyPodEvictionPolicy: AlwaysAllow in " + budget + "."
            : "Give %s minAvailable: %d as its only bound."
                .formatted(budget, account.healthy() - 1);
    boolean replaced =
        pod.draft()
            .controller()
            .filter(owner -> !owner.kind().equals(Kinds.JOB.kind()))
            .isPresent();
    return ForecastCode.DISRUPTION_BUDGET.because(
        budget
            + (account.hasLostPods()
                ? " is used up by pods that do not come back"
                : " allows no disruption now"),
        account.healthy() <= 1 || (replaced && !account.hasLostPods()) ? fix : "");
  }

  /** Notes why each pod that is left cannot be evicted. */
  public void noteBlocked() {
    for (Resident pod : waiting) {
      objection(pod).ifPresent(why -> pod.story().ifPresent(story -> story.note(why.get())));
    }
  }

  /**
   * Evicts the pods that are left, so that it shows whether they would fit. Returns whether there
   * were any.
   */
  public boolean force() {
    List<Resident> left = waiting.stream().filter(Resident::isActive).toList();
    waiting = new ArrayList<>();
    left.forEach(this::evict);
    return !left.isEmpty();
  }
}
