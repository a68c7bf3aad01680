package dev.plimsoll.k8s.simulation.internal.cluster;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.Budget;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** The disruption budgets of one run, each of which follows its pods once it has been consulted. */
public final class Budgets implements Cluster.Listener {
  private static final Set<String> UNSCALED =
      Set.of(Kinds.DAEMON_SET.kind(), Kinds.JOB.kind(), Kinds.NODE.kind());

  /** One budget, and how it stands now. */
  public static final class Account {
    public final Budget budget;
    private final long healthyAtFirst;
    private Budget.Standing standing;
    private long healthy;

    private Account(Budget budget, Budget.Standing standing, long healthy) {
      this.budget = budget;
      this.standing = standing;
      this.healthy = healthy;
      healthyAtFirst = healthy;
    }

    public boolean allows(Resident pod) {
      return budget.allows(standing, pod.isReady());
    }

    public long healthy() {
      return healthy;
    }

    /** Returns whether it has fewer healthy pods than when it was first consulted. */
    public boolean hasLostPods() {
      return healthy < healthyAtFirst;
    }

    private void add(int pods) {
      healthy += pods;
      standing = standing.plus(pods);
    }
  }

  private final Cluster cluster;
  private final Picture picture;
  private final Set<ObjectRef> applied;
  private final Map<String, Account> accounts = new HashMap<>();
  private final Map<Cohort, Optional<List<Account>>> opened = new HashMap<>();

  /** Takes the workloads that manifests change, whose budgets' statuses no longer hold. */
  public Budgets(Cluster cluster, Set<ObjectRef> applied) {
    this.cluster = cluster;
    this.applied = applied;
    picture = cluster.picture;
  }

  /** Returns the budgets that cover a pod, or nothing if that is not known. */
  public Optional<List<Account>> of(Resident pod) {
    Cohort cohort = cluster.census.cohortOf(pod);
    Optional<List<Account>> known = opened.get(cohort);
    if (known == null) {
      known = covering(pod.pod()).map(budgets -> budgets.stream().map(this::accountOf).toList());
      opened.put(cohort, known);
    }
    return known;
  }

  private Optional<List<Budget>> covering(Pod pod) {
    return picture.read(
        List.of("the budgets of pods in", pod.namespace(), pod.labels()),
        () -> {
          List<Budget> covering = Budget.near(lister(), pod.namespace(), pod.labels());
          covering.removeIf(budget -> !budget.covers(pod.labels()));
          // This finds a malformed field while that can still be a gap.
          covering.forEach(
              budget ->
                  budget.allows(
                      budget.reported().orElse(budget.computed(0, OptionalLong.of(1))), false));
          return covering;
        });
  }

  private Lister lister() {
    return picture.lister(Budget.KIND, Budget.FIELDS);
  }

  /**
   * Returns whether these are files without a single budget, from which they were likely left out.
   */
  public boolean areLeftOut() {
    return !picture.isExhaustive()
        && picture.read(List.of("any budget"), () -> lister().all().isEmpty()).orElse(false);
  }

  private static String keyOf(Budget budget) {
    return budget.object().namespace() + "/" + budget.object().name();
  }

  private Account accountOf(Budget budget) {
    return accounts.computeIfAbsent(keyOf(budget), first -> open(budget));
  }

  private Account open(Budget budget) {
    PodSelector selector =
        new PodSelector(
            Optional.of(Set.of(budget.object().namespace())),
            List.of(budget.selector().orElseThrow()));
    long healthy = 0;
    long wereHealthy = 0;
    Multiset<ObjectRef> workloads = HashMultiset.create();
    for (Resident pod : cluster.census.matching(selector)) {
      healthy += pod.isReady() ? 1 : 0;
      wereHealthy += pod.entry != null && pod.entry.ready() && !pod.entry.terminating() ? 1 : 0;
      pod.draft
          .controller()
          .map(picture::workloadOf)
          .ifPresent(
              workload -> workloads.add(workload, pod.entry != null || pod.isActive() ? 1 : 0));
    }
    boolean holds =
        Collections.disjoint(workloads.elementSet(), applied)
            && (budget.object().origin().isEmpty() || !picture.isExhaustive());
    long change = healthy - wereHealthy;
    Optional<Budget.Standing> reported =
        budget.reported().filter(any -> holds).map(standing -> standing.plus(change));
    return new Account(
        budget,
        reported.isPresent() ? reported.get() : budget.computed(healthy, scaleOf(workloads)),
        healthy);
  }

  private OptionalLong scaleOf(Multiset<ObjectRef> workloads) {
    long scale = 0;
    for (ObjectRef workload : workloads.elementSet()) {
      if (UNSCALED.contains(workload.kind())) {
        return OptionalLong.empty();
      }
      scale += picture.replicasOf(workload).orElse(workloads.count(workload));
    }
    return OptionalLong.of(scale);
  }

  @Override
  public void started(Resident pod) {
    count(pod, 1);
  }

  @Override
  public void deleted(Resident pod, boolean wasReady, Optional<Story> need) {
    if (wasReady) {
      count(pod, -1);
    }
  }

  private void count(Resident pod, int sign) {
    if (accounts.isEmpty()) {
      return;
    }
    Optional<List<Account>> known = opened.get(cluster.census.cohortOf(pod));
    if (known != null) {
      known.orElse(List.of()).forEach(account -> account.add(sign));
    } else {
      for (Budget budget : covering(pod.pod()).orElse(List.of())) {
        Optional.ofNullable(accounts.get(keyOf(budget))).ifPresent(account -> account.add(sign));
      }
    }
  }
}
