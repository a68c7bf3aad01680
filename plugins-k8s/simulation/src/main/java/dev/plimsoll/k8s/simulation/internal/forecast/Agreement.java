package dev.plimsoll.k8s.simulation.internal.forecast;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.k8s.simulation.internal.scheduler.Examination;
import dev.plimsoll.k8s.simulation.internal.scheduler.Misfit;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * What the runs of a scenario agree on. Pods that are interchangeable are counted together: as many
 * of them do not fit as fail in every run, and as many fit as have a node in every run.
 */
final class Agreement {
  private static final Reason BY_CHOICE =
      ForecastCode.SCHEDULER_CHOICE.because(
          "it has room or not depending on the order of events and on which nodes the scheduler"
              + " gives other pods");
  private static final Reason BY_OTHERS =
      ForecastCode.DEPENDS_ON_UNDECIDED.because(
          "its room depends on other pods, of which something is not known");

  private static final Reason NOWHERE =
      ForecastCode.FITS_NO_NODE.because("no node would take it even if only DaemonSets ran there");

  /** Pods that no controller made count as one workload. */
  private record Kind(Optional<ObjectRef> workload, Pod pod) {
    static Kind of(Story story) {
      return new Kind(
          Optional.of(story.workload).filter(workload -> !workload.equals(story.pod)),
          story.original);
    }
  }

  /** Interchangeable pods, over all runs. */
  private static final class Alike {
    /** Their stories in the first run, or in the worst if that has too few. */
    List<Story> shown = List.of();

    int runs;
    int fewestFailures = Integer.MAX_VALUE;
    int mostFailures;
    final Set<Reason> doubts = new LinkedHashSet<>();
  }

  /** Something that befalls a workload in some runs. */
  static final class Incident {
    final ObjectRef workload;
    final Reason reason;
    private int runs;
    private int lastRun = -1;

    private Incident(ObjectRef workload, Reason reason) {
      this.workload = workload;
      this.reason = reason;
    }
  }

  private final Playout first;
  private final Supplier<Cluster> emptied = Suppliers.memoize(this::emptyNodesLeft);
  private final Map<Kind, Alike> kinds = new LinkedHashMap<>();
  private final Map<List<Object>, Incident> incidents = new LinkedHashMap<>();
  private final Map<ObjectRef, WorkloadCount> counts = new LinkedHashMap<>();
  private int runs;
  private int fewestFailures = Integer.MAX_VALUE;
  private boolean anyDoubt;

  Agreement(Playout first) {
    this.first = first;
  }

  /** A node that goes stands for any that join and are like it. */
  private Cluster emptyNodesLeft() {
    Cluster cluster = Cluster.emptied(first.cluster.picture, entry -> true);
    Set<String> left =
        first.cluster.nodes().stream()
            .filter(node -> !node.isClosed())
            .map(node -> node.host.object().name())
            .collect(toSet());
    cluster.nodes().stream()
        .filter(node -> !left.contains(node.name()))
        .forEach(node -> cluster.close(node, NodeState::drained));
    return cluster;
  }

  /**
   * Takes in a run that has been played, and overrules it.
   *
   * @param narrow gives afterwards the pods whose fate the runs that follow cannot be left to judge
   */
  void add(Playout run, Function<Playout, List<Story>> narrow) {
    Map<ObjectRef, WorkloadCount> own = run.counts();
    counts.replaceAll(
        (workload, count) -> count.and(own.getOrDefault(workload, count.untouched())));
    own.forEach(
        (workload, count) ->
            counts.putIfAbsent(workload, runs == 0 ? count : count.and(count.untouched())));
    run.overrule();
    for (Story story : narrow.apply(run)) {
      story.markNarrow();
      counts.computeIfPresent(story.workload, (workload, count) -> count.inDoubt());
    }
    run.cluster.incidents().forEach(this::note);
    Map<Kind, List<Story>> byKind = new LinkedHashMap<>();
    for (Story story : run.cluster.stories()) {
      byKind.computeIfAbsent(Kind.of(story), any -> new ArrayList<>()).add(story);
      whyPinned(story).ifPresent(story::note);
      if (story.original.constraints().priority().orElse(0) >= 0
          || story.cause() != Placement.Cause.PREEMPTED) {
        story.notes().forEach(reason -> note(story.workload, reason));
      }
    }
    int failures = 0;
    for (Map.Entry<Kind, List<Story>> one : byKind.entrySet()) {
      failures += add(kinds.computeIfAbsent(one.getKey(), any -> new Alike()), one.getValue());
    }
    fewestFailures = Math.min(fewestFailures, failures);
    anyDoubt |= !run.cluster.chance.doubts().isEmpty();
    runs++;
  }

  private static Optional<Reason> whyPinned(Story story) {
    return story.from().isPresent()
            && story.node().isEmpty()
            && story.resident().isPresent()
            && !story.draft().node().isEmpty()
        ? Optional.of(
            ForecastCode.PINNED_BY_TEMPLATE.because(
                "its template names node " + story.draft().node() + ", so it cannot go elsewhere"))
        : Optional.empty();
  }

  /** Returns how many of them certainly fail in this run, placeholders aside. */
  private int add(Alike alike, List<Story> stories) {
    int failing = 0;
    int certain = 0;
    int possible = 0;
    for (Story story : stories) {
      failing += story.node().isEmpty() && !story.isOpen() ? 1 : 0;
      certain += story.node().isEmpty() && !isInDoubt(story) ? 1 : 0;
      possible += story.node().isEmpty() || isInDoubt(story) ? 1 : 0;
      alike.doubts.addAll(story.doubts());
    }
    alike.runs++;
    alike.fewestFailures = Math.min(alike.fewestFailures, certain);
    alike.mostFailures = Math.max(alike.mostFailures, possible);
    if (runs == 0 || alike.shown.size() < possible) {
      alike.shown = stories;
    }
    return stories.get(0).original.constraints().priority().orElse(0) < 0 ? 0 : failing;
  }

  private static boolean isInDoubt(Story story) {
    return story.isOpen() || story.isNarrow();
  }

  private void note(ObjectRef workload, Reason reason) {
    Incident incident =
        incidents.computeIfAbsent(
            List.of(workload, reason.code()), any -> new Incident(workload, reason));
    incident.runs += incident.lastRun == runs ? 0 : 1;
    incident.lastRun = runs;
  }

  /** Returns whether no other run is likely to differ from those so far. */
  boolean isEasy() {
    return !anyDoubt
        && !first.scheduler.wasTight()
        && kinds.values().stream().allMatch(alike -> alike.mostFailures == 0);
  }

  List<Forecast.Workload> workloads() {
    return counts.values().stream()
        .filter(WorkloadCount::changed)
        .<Forecast.Workload>map(count -> count)
        .sorted(
            comparing((Forecast.Workload count) -> count.ref().namespace())
                .thenComparing(count -> count.ref().name()))
        .toList();
  }

  Collection<Incident> incidents() {
    return incidents.values();
  }

  boolean isCertain(Incident incident) {
    return incident.runs == runs;
  }

  /** Returns the workloads that have a pod which gets no node in some run. */
  Set<ObjectRef> struggling() {
    return kinds.values().stream()
        .filter(alike -> alike.mostFailures > 0)
        .flatMap(alike -> alike.shown.stream())
        .map(story -> story.workload)
        .collect(toSet());
  }

  /**
   * Returns how many more pods fail in every run than can be named, since it is not always the same
   * ones.
   */
  int unnamedFailures() {
    return fewestFailures
        - kinds.entrySet().stream()
            .filter(one -> one.getKey().pod.constraints().priority().orElse(0) >= 0)
            .mapToInt(one -> certainFailures(one.getValue()))
            .sum();
  }

  private int certainFailures(Alike alike) {
    return alike.runs < runs ? 0 : alike.fewestFailures;
  }

  /** Returns a verdict for each pod, but not for a new one that fits on a node that was there. */
  List<Placement> verdicts(UnaryOperator<Reason> withFix) {
    boolean crowded = unnamedFailures() > 0;
    List<Placement> verdicts = new ArrayList<>();
    Map<List<Object>, Misfit> examined = new HashMap<>();
    for (Alike alike : kinds.values()) {
      List<Story> stories = new ArrayList<>(alike.shown);
      stories.sort(
          comparing((Story story) -> story.node().isEmpty())
              .thenComparing(story -> story.node().isPresent() == isInDoubt(story))
              .thenComparingInt(Story::turn));
      int failing = certainFailures(alike);
      for (int i = 0; i < stories.size(); i++) {
        Story story = stories.get(i);
        int fromEnd = stories.size() - i;
        Optional<Boolean> fits =
            fromEnd <= failing
                ? Optional.of(false)
                : fromEnd <= alike.mostFailures ? Optional.empty() : Optional.of(true);
        if (story.cause() != Placement.Cause.MADE
            || !fits.orElse(false)
            || first.isOnNewNode(story)) {
          Misfit misfit =
              fits.isEmpty()
                  ? (crowded ? shortageOf(story) : Misfit.NONE).with(doubtsOf(alike))
                  : fits.get() ? Misfit.NONE : misfitOf(story, failing, examined, withFix);
          verdicts.add(
              Verdict.of(
                  story,
                  fits,
                  misfit.with(
                      Lists.transform(
                          story.notes(),
                          note -> alike.mostFailures == 0 ? note : withoutFix(note)))));
        }
      }
    }
    verdicts.sort(
        comparing((Placement pod) -> pod.pod().namespace()).thenComparing(pod -> pod.pod().name()));
    return verdicts;
  }

  static Reason withoutFix(Reason reason) {
    return new Reason(reason.code(), reason.message(), "");
  }

  private Collection<Reason> doubtsOf(Alike alike) {
    return !alike.doubts.isEmpty()
        ? alike.doubts
        : anyDoubt ? List.of(BY_CHOICE, BY_OTHERS) : List.of(BY_CHOICE);
  }

  /**
   * Where some pods are sure to fail, those that do in the run that is shown stand for them in the
   * sums.
   */
  private Misfit shortageOf(Story story) {
    return story.node().isEmpty() && story.resident().isPresent()
        ? Examination.of(story.draft(), 1, first.cluster, first.claims).shortage()
        : Misfit.NONE;
  }

  private Misfit misfitOf(
      Story story, int failing, Map<List<Object>, Misfit> examined, UnaryOperator<Reason> withFix) {
    if (story.resident().isEmpty() || !story.draft().node().isEmpty()) {
      return Misfit.NONE.with(
          story
              .refusal()
              .map(withFix)
              .map(List::of)
              .orElse(story.notes().isEmpty() ? story.doubts() : List.of()));
    }
    return examined.computeIfAbsent(
        List.of(story.draft().pod(), story.draft().claims()),
        any -> {
          Misfit misfit =
              Examination.of(story.draft(), failing, first.cluster, first.claims).misfit();
          if (misfit.nearestMiss().isEmpty()) {
            return misfit.obstacles().isEmpty() ? misfit.with(story.doubts()) : misfit;
          }
          boolean daemon = story.resident().filter(Resident::belongsToNode).isPresent();
          return daemon
                  || Examination.lasting(story.draft(), emptied.get(), first.claims).passesSome()
              ? misfit
              : misfit.with(List.of(NOWHERE));
        });
  }
}
