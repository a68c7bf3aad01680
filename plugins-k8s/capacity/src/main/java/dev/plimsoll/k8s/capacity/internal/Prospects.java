package dev.plimsoll.k8s.capacity.internal;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The part of a forecast that one report is about, as data. {@link ProspectsView} is for a person.
 */
record Prospects(
    List<Placement> pods,
    List<Forecast.Workload> workloads,
    List<Forecast.Finding> findings,
    String rules,
    boolean isOutdated) {
  static final int MOST_NAMED = 5;

  /** What the pods that do not fit request of a resource that their nearest nodes lack. */
  record Shortfall(Optional<String> pool, String resource, Quantity amount) {}

  /**
   * What is wrong, or may be, whichever workload it befalls.
   *
   * @param ofPods whether pods get no node for it; otherwise it is a finding on a workload
   */
  record Cause(
      Severity severity,
      boolean ofPods,
      List<Placement.Obstacle> obstacles,
      Optional<String> nearestMiss,
      List<String> change) {}

  /** One workload that a cause befalls, with those of its pods that get no node, or may not. */
  record Trouble(Cause cause, ObjectRef workload, boolean isCertain, List<ObjectRef> pods) {}

  private record Found(Reason reason) implements Placement.Obstacle {
    @Override
    public OptionalInt nodes() {
      return OptionalInt.empty();
    }
  }

  /** Takes which pods are of interest, and the one namespace that is, if any. */
  static Prospects of(Forecast forecast, Predicate<Placement> listed, Optional<String> namespace) {
    Predicate<ObjectRef> chosen = ref -> namespace.map(ref.namespace()::equals).orElse(true);
    return new Prospects(
        forecast.pods().stream()
            .filter(
                pod ->
                    pod.cause() != Placement.Cause.PREEMPTED
                        && chosen.test(pod.pod())
                        && listed.test(pod))
            .toList(),
        forecast.workloads().stream().filter(workload -> chosen.test(workload.ref())).toList(),
        forecast.findings().stream().filter(finding -> chosen.test(finding.workload())).toList(),
        forecast.rules(),
        forecast.isOutdated());
  }

  long judged(Optional<Boolean> fits) {
    return pods.stream().filter(pod -> pod.fits().equals(fits)).count();
  }

  long having(String code) {
    return pods.stream().filter(pod -> codes(pod).contains(code)).count();
  }

  static List<String> codes(Placement pod) {
    return pod.obstacles().stream().map(obstacle -> obstacle.reason().code()).distinct().toList();
  }

  /**
   * A pod that does not fit is an error, and one that is undecided a warning, unless it is a
   * placeholder.
   */
  Severity severity() {
    return Stream.concat(
            pods.stream()
                .filter(pod -> !pod.isExpendable() || pod.cause() == Placement.Cause.WAITING)
                .map(
                    pod ->
                        pod.fits()
                            .map(fits -> fits ? Severity.NONE : Severity.ERROR)
                            .orElse(Severity.WARNING)),
            findings.stream().map(Forecast.Finding::severity))
        .reduce(Severity.NONE, BinaryOperator.maxBy(naturalOrder()));
  }

  /**
   * Returns the troubles of each cause. What is sure to go wrong comes first, and then what befalls
   * most.
   */
  List<List<Trouble>> causes() {
    return troubles().stream()
        .collect(groupingBy(Trouble::cause, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .sorted(
            comparing((List<Trouble> same) -> same.get(0).cause.severity)
                .thenComparing(same -> Math.max(same.size(), podsOf(same)))
                .reversed())
        .toList();
  }

  static int podsOf(List<Trouble> troubles) {
    return troubles.stream().mapToInt(trouble -> trouble.pods.size()).sum();
  }

  /** What the findings say of a workload is not said again of its pods. */
  private List<Trouble> troubles() {
    List<Trouble> troubles = new ArrayList<>();
    Set<List<Object>> found = new HashSet<>();
    for (Forecast.Finding finding : findings) {
      found.add(List.of(finding.workload(), finding.reason().code()));
      Cause cause =
          new Cause(
              finding.severity(),
              false,
              List.of(new Found(finding.reason())),
              Optional.empty(),
              List.of());
      troubles.add(new Trouble(cause, finding.workload(), finding.isCertain(), List.of()));
    }
    Map<List<Object>, Trouble> ofPods = new LinkedHashMap<>();
    for (Placement pod : pods) {
      List<Placement.Obstacle> own =
          pod.obstacles().stream()
              .filter(one -> !found.contains(List.of(pod.workload(), one.reason().code())))
              .toList();
      if (!pod.fits().orElse(false) && !own.isEmpty()) {
        boolean certain = pod.fits().isPresent();
        Cause cause =
            new Cause(
                certain ? Severity.ERROR : Severity.WARNING,
                true,
                own,
                pod.nearestMiss(),
                pod.smallestChange());
        ofPods
            .computeIfAbsent(
                List.of(cause, pod.workload()),
                first -> new Trouble(cause, pod.workload(), certain, new ArrayList<>()))
            .pods
            .add(pod.pod());
      }
    }
    troubles.addAll(ofPods.values());
    return troubles;
  }

  List<String> unjudged() {
    long undecided = judged(Optional.empty());
    return undecided == 0
        ? List.of()
        : List.of(
            "it is not known whether " + ProspectsView.count(undecided, "pod") + " would fit");
  }

  List<Shortfall> shortfall() {
    Map<List<String>, Quantity> sums =
        new TreeMap<>(Comparators.lexicographical(Comparator.<String>naturalOrder()));
    pods.forEach(
        pod ->
            pod.lacking()
                .forEach(
                    (resource, amount) ->
                        sums.merge(
                            List.of(pod.pool().orElse(""), resource), amount, Quantity::plus)));
    return sums.entrySet().stream()
        .map(
            sum ->
                new Shortfall(
                    Fields.unlessEmpty(sum.getKey().get(0)), sum.getKey().get(1), sum.getValue()))
        .toList();
  }

  /** Returns the result of a report whose rows are these pods. */
  Result result(Fields first) {
    return Result.of(table())
        .withFields(first.putAll(toJson()))
        .withSeverity(severity(), unjudged());
  }

  Table<Placement> identified() {
    return Table.of(pods)
        .about(Placement::pod)
        .column("namespace", Unit.TEXT, pod -> pod.pod().namespace())
        .column("name", Unit.TEXT, pod -> pod.pod().name());
  }

  private Table<Placement> table() {
    return identified()
        .column("from", Unit.TEXT, Placement::from)
        .column("fits", Unit.TEXT, Placement::fits)
        .column("node", Unit.TEXT, Placement::node)
        .column("reasons", Unit.TEXT, Prospects::codes)
        .column("nearestMiss", Unit.TEXT, Placement::nearestMiss)
        .column("smallestChange", Unit.TEXT, Placement::smallestChange);
  }

  Fields toJson() {
    Table<Placement> table = table();
    return new Fields()
        .put("tally", tally())
        .put("causes", Lists.transform(causes(), Prospects::json))
        .put(
            "pods",
            Lists.transform(
                pods,
                pod ->
                    table
                        .fieldsOf(pod)
                        .put("reasons", Lists.transform(pod.obstacles(), Prospects::json))
                        .put("workload", pod.workload())
                        .put("cause", pod.cause().name().toLowerCase(Locale.ROOT))))
        .put("workloads", Lists.transform(workloads, Prospects::json))
        .put("findings", Lists.transform(findings, Prospects::json))
        .put("shortfall", Lists.transform(shortfall(), Prospects::json))
        .put("kubernetesVersion", rules);
  }

  private Fields tally() {
    return new Fields()
        .put("severity", severity())
        .put("fit", judged(Optional.of(true)))
        .put("doNotFit", judged(Optional.of(false)))
        .put("unknown", judged(Optional.empty()))
        .put("bare", having(Placement.BARE_POD))
        .put(
            "blocked",
            having(Placement.BUDGET_UNKNOWN) > 0 ? null : having(Placement.DISRUPTION_BUDGET));
  }

  /** It names only the first workloads, since {@code pods} and {@code findings} have them all. */
  private static Fields json(List<Trouble> same) {
    Cause cause = same.get(0).cause;
    return new Fields()
        .put("severity", cause.severity)
        .put("certain", same.stream().anyMatch(Trouble::isCertain))
        .put("podCount", podsOf(same))
        .put("workloadCount", same.size())
        .put("firstWorkloads", same.stream().limit(MOST_NAMED).map(Trouble::workload).toList())
        .put("reasons", Lists.transform(cause.obstacles, Prospects::json))
        .put("nearestMiss", cause.nearestMiss)
        .put("smallestChange", cause.change);
  }

  private static Fields json(Placement.Obstacle obstacle) {
    Reason reason = obstacle.reason();
    return new Fields()
        .put("code", reason.code())
        .put("nodes", obstacle.nodes())
        .putAll(Fields.of(reason));
  }

  private static Fields json(Forecast.Workload workload) {
    return new Fields()
        .put("workload", workload.ref())
        .put("replicas", workload.replicas())
        .put("surviving", workload.surviving())
        .put("afterwards", workload.afterwards());
  }

  private static Fields json(Forecast.Finding finding) {
    return new Fields()
        .put("workload", finding.workload())
        .put("severity", finding.severity())
        .put("certain", finding.isCertain())
        .putAll(Fields.of(finding.reason()));
  }

  private static Fields json(Shortfall shortfall) {
    ResourceUnit unit = ResourceUnit.of(shortfall.resource);
    return new Fields()
        .put("pool", shortfall.pool)
        .put("resource", shortfall.resource)
        .put("unit", unit)
        .put("amount", unit.exact(shortfall.amount));
  }
}
