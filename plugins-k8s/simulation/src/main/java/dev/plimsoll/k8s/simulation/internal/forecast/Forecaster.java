package dev.plimsoll.k8s.simulation.internal.forecast;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.KubernetesVersion;
import dev.plimsoll.k8s.simulation.internal.admission.QuotaAccounts;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs a scenario in many ways, tries the fixes, and gives what holds in all. */
final class Forecaster {
  private static final int TRIALS_OF_A_FIX = 16;

  /** Each rollout has its fix tried alone, so only the first few get one. */
  private static final int MOST_FIXES = 8;

  private record Finding(ObjectRef workload, Reason reason, boolean isCertain, Severity severity)
      implements Forecast.Finding {}

  private record Prediction(
      List<Placement> pods,
      List<Forecast.Workload> workloads,
      List<Forecast.Finding> findings,
      Supplier<List<Value>> changes,
      KubernetesVersion version)
      implements Forecast {
    @Override
    public String rules() {
      return version.assumption();
    }

    @Override
    public boolean isOutdated() {
      return version.isNewerThanRules();
    }

    @Override
    public List<Value> objects() {
      return changes.get();
    }
  }

  private final Setup setup;
  private final Supplier<Map<String, Reason>> quotaFixes = Suppliers.memoize(this::tryLargerQuotas);
  private int runs = 1;

  Forecaster(Setup setup) {
    this.setup = setup;
  }

  private Playout play(int number, Chance.Waiver waiver, Set<ObjectRef> surgeless) {
    return new Playout(setup, new Chance(number, waiver)).play(surgeless);
  }

  Forecast forecast() {
    Playout first = play(0, Chance.Waiver.NONE, Set.of());
    ChangedObjects changed = ChangedObjects.of(first.cluster);
    Agreement agreement = new Agreement(first);
    agreement.add(first, Playout::narrowEscapes);
    if (!agreement.isEasy() || !setup.released().isEmpty() || setup.scenario().adoptsProposals()) {
      runs = first.affordableRuns();
    }
    for (int number = 1; number < runs; number++) {
      agreement.add(play(number, Chance.Waiver.NONE, Set.of()), run -> List.of());
    }
    List<Placement> pods = agreement.verdicts(this::withQuotaFix);
    return new Prediction(
        pods,
        agreement.workloads(),
        findings(agreement, pods),
        () -> Lists.transform(changed.all(), ChangedObjects.Change::json),
        KubernetesVersion.of(setup.picture().listers));
  }

  private List<Forecast.Finding> findings(Agreement agreement, List<Placement> pods) {
    Set<ObjectRef> struggling = agreement.struggling();
    Set<ObjectRef> curedBySurge = tryWithoutSurge(agreement);
    Map<ObjectRef, Boolean> stranded =
        pods.stream()
            .filter(pod -> pod.cause() == Placement.Cause.PREEMPTED && !pod.fits().orElse(false))
            .collect(toMap(Placement::workload, pod -> pod.fits().isPresent(), Boolean::logicalOr));
    List<Forecast.Finding> findings = new ArrayList<>();
    for (Agreement.Incident incident : agreement.incidents()) {
      Reason reason =
          struggling.contains(incident.workload)
              ? Agreement.withoutFix(incident.reason)
              : incident.reason;
      if (ForecastCode.ROLLOUT_BLOCKED.is(reason) && curedBySurge.contains(incident.workload)) {
        reason =
            ForecastCode.ROLLOUT_BLOCKED.because(
                reason.message(), "Give its rolling update maxSurge: 0 and maxUnavailable: 1.");
      }
      boolean certain = agreement.isCertain(incident);
      if (ForecastCode.PREEMPTED.is(reason) && stranded.containsKey(incident.workload)) {
        boolean lost = stranded.get(incident.workload);
        Reason worse =
            ForecastCode.PREEMPTED.because(
                reason.message()
                    + (lost ? ", and it finds no other" : ", and it may find no other"));
        findings.add(
            new Finding(
                incident.workload, worse, certain, lost ? Severity.ERROR : Severity.WARNING));
      } else {
        findings.add(
            new Finding(
                incident.workload, withQuotaFix(reason), certain, severityOf(reason, certain)));
      }
    }
    int unnamed = agreement.unnamedFailures();
    Reason crowded =
        ForecastCode.NO_ROOM_FOR_ALL.because(
            "in every order that was tried, at least %,d of the pods whose fate is unknown got no node"
                .formatted(unnamed));
    pods.stream()
        .filter(pod -> unnamed > 0 && pod.fits().isEmpty() && !pod.isExpendable())
        .map(Placement::workload)
        .distinct()
        .forEach(workload -> findings.add(new Finding(workload, crowded, true, Severity.ERROR)));
    findings.sort(
        comparing(Forecast.Finding::severity)
            .reversed()
            .thenComparing(finding -> finding.workload().toString()));
    return findings;
  }

  private static Severity severityOf(Reason reason, boolean certain) {
    if (ForecastCode.PREEMPTION.is(reason)) {
      return Severity.NONE;
    }
    boolean grave =
        Stream.of(
                ForecastCode.ROLLOUT_BLOCKED,
                ForecastCode.QUOTA_EXCEEDED,
                ForecastCode.LIMIT_RANGE_VIOLATED,
                ForecastCode.POD_REFUSED)
            .anyMatch(code -> code.is(reason));
    return grave && certain ? Severity.ERROR : Severity.WARNING;
  }

  /**
   * Returns the workloads whose blocked rollouts finish once an old pod goes before a new one
   * comes.
   */
  private Set<ObjectRef> tryWithoutSurge(Agreement agreement) {
    Set<ObjectRef> cured = new HashSet<>();
    for (ObjectRef workload : Iterables.limit(blockedIn(agreement), MOST_FIXES)) {
      Agreement trial = null;
      for (int number = 0;
          number < Math.min(runs, TRIALS_OF_A_FIX)
              && !workload.kind().equals(Kinds.STATEFUL_SET.kind());
          number++) {
        Playout run = play(number, Chance.Waiver.NONE, Set.of(workload));
        trial = trial == null ? new Agreement(run) : trial;
        trial.add(run, same -> List.of());
      }
      if (trial != null
          && !blockedIn(trial).contains(workload)
          && !trial.struggling().contains(workload)) {
        cured.add(workload);
      }
    }
    return cured;
  }

  private static List<ObjectRef> blockedIn(Agreement agreement) {
    return agreement.incidents().stream()
        .filter(incident -> ForecastCode.ROLLOUT_BLOCKED.is(incident.reason))
        .map(incident -> incident.workload)
        .toList();
  }

  private Reason withQuotaFix(Reason reason) {
    return ForecastCode.QUOTA_EXCEEDED.is(reason)
        ? quotaFixes.get().getOrDefault(reason.message(), reason)
        : reason;
  }

  /** Runs it with no quota in force, and returns for each refusal how much was needed. */
  private Map<String, Reason> tryLargerQuotas() {
    Map<List<String>, QuotaAccounts.Line> worst =
        new TreeMap<>(Comparators.lexicographical(Comparator.<String>naturalOrder()));
    Set<String> stillShort = new HashSet<>();
    for (int number = 0; number < Math.min(runs, TRIALS_OF_A_FIX); number++) {
      Playout run = play(number, Chance.Waiver.QUOTAS, Set.of());
      run.cluster.stories().stream()
          .filter(
              story ->
                  story.cause() != Placement.Cause.WAITING
                      && story.node().isEmpty()
                      && !story.isAbandoned())
          .forEach(story -> stillShort.add(story.pod.namespace()));
      for (QuotaAccounts.Line line : run.quotas.lines()) {
        if (line.needed().compareTo(line.hard) > 0) {
          KubeObject quota = line.quota.object();
          worst.merge(
              List.of(quota.namespace(), quota.name(), line.key),
              line,
              BinaryOperator.maxBy(comparing(QuotaAccounts.Line::needed)));
        }
      }
    }
    Map<String, Reason> fixes = new HashMap<>();
    for (QuotaAccounts.Line line : worst.values()) {
      String namespace = line.quota.object().namespace();
      String raises =
          worst.values().stream()
              .filter(other -> other.quota.object().namespace().equals(namespace))
              .map(
                  other ->
                      "%s of %s to %s"
                          .formatted(
                              other.key,
                              other.quota.object().ref(),
                              other.hard.withAmount(other.needed().amount())))
              .collect(joining(", and ", "Raise ", "."));
      fixes.put(
          line.refusal(),
          ForecastCode.QUOTA_EXCEEDED.because(
              line.refusal() + need(line), stillShort.contains(namespace) ? "" : raises));
    }
    return fixes;
  }

  private static String need(QuotaAccounts.Line line) {
    boolean lasting = line.used().compareTo(line.hard) > 0;
    Quantity amount = line.hard.withAmount((lasting ? line.used() : line.needed()).amount());
    String share =
        line.hard.signum() == 0
            ? ""
            : " (%.0f%%)"
                .formatted(100 * amount.amount().doubleValue() / line.hard.amount().doubleValue());
    return ", and the namespace needs "
        + amount
        + share
        + (lasting ? "" : " while old and new pods overlap");
  }
}
