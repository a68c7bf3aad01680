package dev.plimsoll.k8s.capacity.internal.health;

import static dev.plimsoll.api.k8s.Check.Finding.DRAIN_BLOCKED;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.k8s.model.Budget;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.k8s.model.health.LivePods;
import dev.plimsoll.k8s.model.health.PodStanding;
import dev.plimsoll.k8s.model.report.Review;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the budgets that would refuse every eviction even if all their pods were ready. */
public final class BudgetCheck implements Function<HealthOf, List<Check>> {
  private static final Projection TEMPLATE =
      Projection.of("spec.replicas", "spec.template.metadata.labels");

  private final ResolverContext context;
  private final Lister budgets;
  private final List<Lister> workloads;
  private final Supplier<LivePods> livePods;

  public BudgetCheck(ResolverContext context) {
    this.context = context;
    Listers listers = context.listers();
    budgets = listers.lister(Budget.KIND, Budget.FIELDS.and(Review.FIELDS));
    workloads =
        List.of(
            listers.lister(Kinds.DEPLOYMENT, TEMPLATE),
            listers.lister(Kinds.STATEFUL_SET, TEMPLATE));
    livePods = LivePods.declared(context, Projection.NONE);
  }

  @Override
  public List<Check> apply(HealthOf question) {
    Inspection inspection = new Inspection(question);
    List<KubeObject> all = inspection.chosen(budgets);
    Map<ObjectRef, List<KubeObject>> covered = new HashMap<>();
    Map<ObjectRef, Reason> overlaps = new HashMap<>();
    for (Lister lister : all.isEmpty() ? List.<Lister>of() : workloads) {
      inspection.each(inspection.chosen(lister), workload -> match(workload, covered, overlaps));
    }
    LivePods pods = livePods.get();
    inspection.each(
        all,
        budget ->
            judge(
                    new Budget(budget),
                    covered.getOrDefault(budget.ref(), List.of()),
                    Optional.ofNullable(overlaps.get(budget.ref())),
                    pods)
                .ifPresent(inspection::add));
    return inspection.checked("budget", all.size());
  }

  /** Templates say which pods there will be, so that a manifest is judged as a live workload is. */
  private void match(
      KubeObject workload,
      Map<ObjectRef, List<KubeObject>> covered,
      Map<ObjectRef, Reason> overlaps) {
    Map<String, String> labels = workload.field("spec.template.metadata.labels").textMembers();
    List<ObjectRef> own =
        Budget.near(budgets, workload.namespace(), labels).stream()
            .filter(
                budget -> Review.ifReadable(() -> Optional.of(budget.covers(labels))).orElse(false))
            .sorted(Comparator.comparing(budget -> budget.object().origin().isPresent()))
            .map(budget -> budget.object().ref())
            .toList();
    own.forEach(
        budget -> covered.computeIfAbsent(budget, first -> new ArrayList<>()).add(workload));
    if (own.size() > 1 && replicas(workload) > 0) {
      overlaps.putIfAbsent(
          Iterables.getLast(own),
          new Reason(
              DRAIN_BLOCKED,
              "the pods of %s are under %s too, and a pod with two budgets cannot be evicted"
                  .formatted(workload.ref(), own.get(0)),
              "Delete one of the two, or narrow its selector."));
    }
  }

  private static long replicas(KubeObject workload) {
    return workload.field("spec.replicas").integer().orElse(1);
  }

  private Optional<Check.Finding> judge(
      Budget budget, List<KubeObject> covered, Optional<Reason> overlap, LivePods pods) {
    KubeObject object = budget.object();
    long wanted = covered.stream().mapToLong(BudgetCheck::replicas).sum();
    if (budget.selector().isEmpty()
        || (overlap.isEmpty() && wanted > 0 && allowsAny(budget, wanted))) {
      return Optional.empty();
    }
    List<KubeObject> live =
        LivePods.unfinished(pods.lister().select(object.namespace(), budget.selector().get()))
            .stream()
            .filter(pod -> pod.isActive() && !Pod.belongsToNode(pod.object()))
            .map(PodStanding::object)
            .toList();
    long all = wanted + others(budget, live, covered, pods);
    if (overlap.isEmpty() && (all == 0 || allowsAny(budget, all))) {
      return Optional.empty();
    }
    // An operator that owns a budget usually moves the pod itself once its node is cordoned.
    return Optional.of(
        Check.Finding.of(
                object.controller().isPresent() ? Severity.WARNING : Severity.ERROR,
                overlap.orElseGet(() -> tooStrict(object, all)),
                object)
            .at(covered.stream().flatMap(workload -> workload.origin().stream()).findFirst())
            .affecting(live.isEmpty() ? all : live.size())
            .shownBy(Inspection.kubectl("describe", object.ref())));
  }

  /** Counts the pods that no template speaks for, with those that their workloads lack for now. */
  private long others(
      Budget budget, List<KubeObject> live, List<KubeObject> covered, LivePods pods) {
    Set<ObjectRef> counted =
        new HashSet<>(Lists.transform(covered, workload -> LivePods.named(workload.ref())));
    Multiset<ObjectRef> others = HashMultiset.create(Lists.transform(live, pods::workloadOf));
    others.elementSet().removeIf(workload -> counted.contains(LivePods.named(workload)));
    long sum = 0;
    for (ObjectRef workload : others.elementSet()) {
      long present = pods.of(workload).stream().filter(PodStanding::isActive).count();
      boolean coversAll =
          others.count(workload) == present && !workload.kind().equals(Kinds.POD.kind());
      sum +=
          coversAll && budget.reported().filter(standing -> standing.slack() > 0).isEmpty()
              ? context
                  .resolve(new ReplicasOf(workload))
                  .answer()
                  .<Long>map(scale -> (long) scale.replicas())
                  .orElse(present)
              : others.count(workload);
    }
    return sum;
  }

  private static boolean allowsAny(Budget budget, long pods) {
    return budget.computed(pods, OptionalLong.of(pods)).slack() > 0;
  }

  private static Reason tooStrict(KubeObject budget, long pods) {
    String bound =
        Stream.of("minAvailable", "maxUnavailable")
            .flatMap(
                name ->
                    budget
                        .field("spec." + name)
                        .scalar()
                        .map(value -> name + ": " + value)
                        .stream())
            .findFirst()
            .orElse("no bound");
    return new Reason(
        DRAIN_BLOCKED,
        "with %s and %s it never allows an eviction, so no node that has one can be drained"
            .formatted(bound, Inspection.count(pods, "pod")),
        "Give it maxUnavailable: 1 as its only bound"
            + (pods == 1 ? ", and run a second replica if the one may not be down." : "."));
  }
}
