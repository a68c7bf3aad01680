package dev.plimsoll.k8s.simulation.internal.controllers;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a StatefulSet's pods, each with its own name and claims, and in order unless it says
 * otherwise.
 */
final class StatefulSetController implements Controller {
  private static final String REVISION = "controller-revision-hash";
  private static final Reason WAITS =
      ForecastCode.WAITS_FOR_PREDECESSOR.because(
          "its StatefulSet makes pods in order, and an earlier one is not ready");
  private static final Reason LINGERS =
      ForecastCode.AWAITS_NODE_REMOVAL.because(
          "its StatefulSet makes no other until the old pod is gone, which no kubelet is there to"
              + " confirm");
  private static final Reason MAY_START =
      ForecastCode.UNREADY_POD.because(
          "an earlier pod of its StatefulSet is not ready, and may stay so");

  private final PodFactory factory;
  private final ObjectRef ref;
  private final Optional<WorkloadSpec> workload;
  private final Optional<Resident> sibling;
  private final boolean atOnce;
  private final boolean ordered;
  private final long partition;
  private final NavigableMap<Long, Resident> pods = new TreeMap<>();
  private final NavigableMap<Long, Story> needs = new TreeMap<>();
  private final NavigableSet<Long> outdated = new TreeSet<>();
  private final NavigableSet<Long> condemned = new TreeSet<>();

  /**
   * The ordinals of the pods that have not been seen to be ready, which spares going through all.
   */
  private final NavigableSet<Long> starting = new TreeSet<>();

  private final long toUpdate;
  private final boolean rolls;

  /** Takes its pods, the terminating ones too, and the StatefulSet unless that was not read. */
  StatefulSetController(
      PodFactory factory, ObjectRef ref, Optional<WorkloadSpec> workload, List<Resident> present) {
    this.factory = factory;
    this.ref = ref;
    this.workload = workload;
    sibling = present.stream().findFirst();
    atOnce = factory.chance.waives(Chance.Waiver.EVERYTHING);
    ordered = !atOnce && !spec("podManagementPolicy").text().equals("Parallel");
    partition =
        spec("ordinals.start").integer().orElse(0)
            + spec("updateStrategy.rollingUpdate.partition").integer().orElse(0);
    present.forEach(pod -> pods.put(ordinalOf(pod), pod));
    starting.addAll(pods.keySet());
    pods.forEach(
        (ordinal, pod) -> {
          if (ordinal >= partition
              && workload.filter(known -> isOutdated(pod, known)).isPresent()) {
            outdated.add(ordinal);
          }
        });
    // Files may lack some of its pods, which are then not missing from the cluster.
    workload
        .filter(known -> known.released() || factory.picture.isExhaustive())
        .ifPresent(this::scale);
    rolls =
        workload.filter(WorkloadSpec::rollsOut).isPresent()
            && !spec("updateStrategy.type").text().equals("OnDelete");
    toUpdate = outdated.size();
  }

  private Value spec(String path) {
    return workload.map(known -> known.spec(path)).orElse(Value.of(null));
  }

  /** A pod whose name has no ordinal gets a number of its own, below all others. */
  private long ordinalOf(Resident pod) {
    String name = pod.draft().name();
    Long ordinal = Longs.tryParse(name.substring(name.lastIndexOf('-') + 1));
    return ordinal != null ? ordinal : -1L - Integer.toUnsignedLong(name.hashCode());
  }

  private static boolean isOutdated(Resident pod, WorkloadSpec workload) {
    String latest = workload.object().field("status.updateRevision").text();
    return workload.rollsOut()
        || (!latest.isEmpty() && !pod.pod().labels().getOrDefault(REVISION, latest).equals(latest));
  }

  private void scale(WorkloadSpec known) {
    long first = spec("ordinals.start").integer().orElse(0);
    long end = first + Math.min(known.replicas(), ForecastOf.MOST_PODS);
    pods.keySet().stream()
        .filter(ordinal -> ordinal < first || ordinal >= end)
        .forEach(condemned::add);
    outdated.removeAll(condemned);
    for (long ordinal = first; ordinal < end; ordinal++) {
      Resident pod = pods.get(ordinal);
      if (pod == null || !pod.isActive()) {
        needs.put(ordinal, factory.cluster.open(fromTemplate(ordinal)));
      }
    }
  }

  private Draft fromTemplate(long ordinal) {
    String name = ref.name() + "-" + ordinal;
    Map<String, String> labels =
        Map.of(
            REVISION,
            "new",
            "statefulset.kubernetes.io/pod-name",
            name,
            "apps.kubernetes.io/pod-index",
            Long.toString(ordinal));
    Draft draft = factory.fromTemplate(workload.orElseThrow(), ref, labels, sibling);
    return draft
        .with(draft.pod().withVolumes(draft.pod().volumes().withClaims(claimsOf(name).keySet())))
        .named(name, draft.node());
  }

  private Map<String, Value> claimsOf(String pod) {
    Map<String, Value> claims = new TreeMap<>();
    spec("volumeClaimTemplates")
        .elements()
        .forEach(
            claim -> claims.put(claim.at("metadata.name").text() + "-" + pod, claim.get("spec")));
    return claims;
  }

  @Override
  public void lost(Resident pod, Story need) {
    long ordinal = ordinalOf(pod);
    if (condemned.contains(ordinal)) {
      need.drop();
    } else {
      Optional.ofNullable(needs.put(ordinal, need)).ifPresent(Story::drop);
    }
  }

  @Override
  public boolean sync() {
    return create() || scaleDown() || update();
  }

  private boolean create() {
    boolean changed = false;
    for (Iterator<Map.Entry<Long, Story>> each = needs.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Long, Story> need = each.next();
      long ordinal = need.getKey();
      Resident former = pods.get(ordinal);
      if (former != null && !former.isGone()) {
        need.getValue().refuse(LINGERS);
      } else if (ordered
          && (needs.firstKey() < ordinal
              || !areReady(starting.headSet(ordinal, false).descendingSet(), need.getValue()))) {
        need.getValue().refuse(WAITS);
      } else if (create(ordinal, need.getValue())) {
        each.remove();
        changed = true;
        if (ordered) {
          return true;
        }
      }
    }
    return changed;
  }

  private boolean create(long ordinal, Story story) {
    Resident former = pods.get(ordinal);
    boolean fresh = former == null || outdated.contains(ordinal);
    Draft draft =
        former == null || fresh
            ? fromTemplate(ordinal)
            : factory.copyOf(former.draft(), former.draft().name());
    Optional<Reason> refusal =
        (fresh ? claimsOf(draft.name()) : Map.<String, Value>of())
            .entrySet().stream()
                .flatMap(
                    claim -> factory.createClaim(draft, claim.getKey(), claim.getValue()).stream())
                .findFirst();
    refusal.ifPresent(story::refuse);
    Optional<Resident> made = refusal.isEmpty() ? factory.create(draft, story) : Optional.empty();
    made.ifPresent(
        pod -> {
          pods.put(ordinal, pod);
          outdated.remove(ordinal);
          starting.add(ordinal);
        });
    return made.isPresent();
  }

  private boolean areReady(Set<Long> ordinals, @Nullable Story waiting) {
    for (Iterator<Long> each = ordinals.iterator(); each.hasNext(); ) {
      long ordinal = each.next();
      Resident pod = pods.get(ordinal);
      if (pod == null || pod.isReady() || condemned.contains(ordinal)) {
        each.remove();
      } else {
        if (!pod.isRunning()) {
          return false;
        }
        Optional.ofNullable(waiting).ifPresent(story -> story.doubt(MAY_START));
        if (!factory.chance.hopes(MAY_START)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean isSteady() {
    return needs.isEmpty() && areReady(starting, null);
  }

  private boolean scaleDown() {
    if (condemned.isEmpty() || (ordered && !isSteady())) {
      return false;
    }
    condemned.stream()
        .map(pods::remove)
        .filter(Resident::isActive)
        .forEach(factory.cluster::retire);
    condemned.clear();
    return true;
  }

  /** It goes from the last pod down, and waits for each to be ready. */
  private boolean update() {
    if (!rolls || outdated.isEmpty()) {
      return false;
    }
    long next = outdated.last();
    boolean may =
        atOnce
            || (ordered
                ? isSteady()
                : needs.tailMap(next, true).isEmpty()
                    && areReady(starting.tailSet(next, false), null));
    boolean changed = false;
    for (long ordinal : atOnce ? outdated : may ? Set.of(next) : Set.<Long>of()) {
      Resident pod = requireNonNull(pods.get(ordinal));
      if (pod.isActive()) {
        factory.cluster.retire(pod);
        needs.put(ordinal, factory.cluster.open(fromTemplate(ordinal)));
        changed = true;
      }
    }
    return changed;
  }

  @Override
  public OptionalLong replicas() {
    return OptionalLong.empty();
  }

  @Override
  public Optional<Reason> unfinished() {
    long updated =
        pods.tailMap(partition, true).values().stream()
            .filter(pod -> pod.entry == null && pod.isReady())
            .count();
    return rolls && !outdated.isEmpty()
        ? Optional.of(Controller.blockedAt(Math.min(updated, toUpdate - 1), toUpdate))
        : Optional.empty();
  }
}
