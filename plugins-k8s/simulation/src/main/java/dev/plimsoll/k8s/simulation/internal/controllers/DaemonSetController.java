package dev.plimsoll.k8s.simulation.internal.controllers;

import dev.plimsoll.k8s.model.Constraints;
import dev.plimsoll.k8s.model.CountOrPercent;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Keeps one of a DaemonSet's pods on each node that it selects. */
final class DaemonSetController implements Controller {
  private static final List<String> PRESSURES =
      List.of("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable");

  /** What it has on one node. */
  private static final class Slot {
    @Nullable Resident outdated;
    @Nullable Resident current;
    @Nullable Story need;

    boolean isAvailable() {
      return (outdated != null && outdated.isReady()) || (current != null && current.isReady());
    }
  }

  private final PodFactory factory;
  private final ObjectRef ref;
  private final Draft model;
  private final Map<String, Slot> slots = new LinkedHashMap<>();
  private final List<Resident> misplaced = new ArrayList<>();
  private long surge;
  private long unavailable = Long.MAX_VALUE;
  private long toUpdate;

  /** Takes its pods, and the DaemonSet unless that was not read. There is one or the other. */
  DaemonSetController(
      PodFactory factory, ObjectRef ref, Optional<WorkloadSpec> workload, List<Resident> pods) {
    this.factory = factory;
    this.ref = ref;
    model =
        workload
            .map(
                known ->
                    tolerating(
                        factory.fromTemplate(known, ref, Map.of(), pods.stream().findFirst())))
            .orElseGet(() -> factory.copyOf(pods.get(0).draft(), ""));
    pods.forEach(pod -> slotOn(nodeOf(pod)).current = pod);
  }

  private static Draft tolerating(Draft draft) {
    List<Map<String, String>> added = new ArrayList<>();
    PRESSURES.forEach(name -> added.add(toleration(name, "NoSchedule")));
    List.of("not-ready", "unreachable").forEach(name -> added.add(toleration(name, "NoExecute")));
    if (draft.pod().constraints().get("hostNetwork").isTrue()) {
      added.add(toleration("network-unavailable", "NoSchedule"));
    }
    return draft.with(draft.pod().tolerating(added));
  }

  private static Map<String, String> toleration(String name, String effect) {
    return Map.of("key", "node.kubernetes.io/" + name, "operator", "Exists", "effect", effect);
  }

  private static String nodeOf(Resident pod) {
    Node node = pod.node();
    return node != null
        ? node.name()
        : pod.pod().constraints().nodeAffinity().pin().orElse(pod.draft().node());
  }

  private Slot slotOn(String node) {
    return slots.computeIfAbsent(node, first -> new Slot());
  }

  /** Without the DaemonSet, a node that joins gets a pod if the node that it is like has one. */
  void cover(Node node) {
    boolean belongs =
        model.admitted()
            ? slots.containsKey(node.host.object().name())
            : selects(node)
                && model.pod().constraints().tolerations().lackingFor(node.state()).isEmpty();
    if (belongs && !slots.containsKey(node.name())) {
      slotOn(node.name()).need = factory.cluster.open(draftFor(node.name(), factory.nameFor(ref)));
    }
  }

  private boolean selects(Node node) {
    return model.pod().constraints().selects(node.state())
        && (model.node().isEmpty() || model.node().equals(node.name()));
  }

  /** Carries out what its manifest changes. */
  void release(WorkloadSpec workload, boolean surgeless) {
    for (Node node : factory.cluster.nodes()) {
      Slot slot = slots.get(node.name());
      boolean mayStay =
          selects(node)
              && model.pod().constraints().tolerations().lackingFor(node.state()).stream()
                  .noneMatch(taint -> taint.effect().equals("NoExecute"));
      if (slot != null && slot.current != null && !mayStay) {
        misplaced.add(slot.current);
        slots.remove(node.name());
      }
      cover(node);
    }
    if (workload.rollsOut() && !workload.spec("updateStrategy.type").text().equals("OnDelete")) {
      for (Slot slot : slots.values()) {
        if (slot.current != null && slot.current.entry != null) {
          slot.outdated = slot.current;
          slot.current = null;
          toUpdate++;
        }
      }
      if (!factory.chance.waives(Chance.Waiver.EVERYTHING)) {
        Value update = workload.spec("updateStrategy.rollingUpdate");
        surge =
            surgeless
                ? 0
                : CountOrPercent.of(update.get("maxSurge"), slots.size(), RoundingMode.UP);
        unavailable =
            surgeless
                ? 1
                : Math.max(
                    1,
                    CountOrPercent.of(update.get("maxUnavailable"), slots.size(), RoundingMode.UP));
      }
    }
  }

  private Draft draftFor(String node, String name) {
    Map<String, ?> byName =
        Map.of("key", "metadata.name", "operator", "In", "values", List.of(node));
    Map<String, ?> terms =
        Map.of("nodeSelectorTerms", List.of(Map.of("matchFields", List.of(byName))));
    return model
        .with(
            model
                .pod()
                .patched(
                    Map.of(
                        "affinity", Map.of("nodeAffinity", Map.of(Constraints.REQUIRED, terms)))))
        .named(name, model.node());
  }

  @Override
  public void lost(Resident pod, Story need) {
    Slot slot = slotOn(nodeOf(pod));
    slot.need = need;
    slot.current = pod.equals(slot.current) ? null : slot.current;
  }

  @Override
  public boolean sync() {
    boolean changed = !misplaced.isEmpty();
    misplaced.stream().filter(Resident::isActive).forEach(factory.cluster::retire);
    misplaced.clear();
    long busy =
        slots.values().stream()
            .filter(slot -> surge > 0 ? isSurging(slot) : !slot.isAvailable())
            .count();
    for (Map.Entry<String, Slot> one : factory.chance.shuffled(slots.entrySet())) {
      Slot slot = one.getValue();
      Resident old = slot.outdated;
      if (old != null
          && old.isActive()
          && slot.current == null
          && slot.need == null
          && (!old.isReady() || busy < (surge > 0 ? surge : unavailable))) {
        busy += old.isReady() ? 1 : 0;
        slot.need = factory.cluster.open(draftFor(one.getKey(), factory.nameFor(ref)));
        changed = true;
      }
      changed |= advance(one.getKey(), slot);
    }
    return changed;
  }

  private static boolean isSurging(Slot slot) {
    return slot.outdated != null
        && slot.outdated.isReady()
        && (slot.current != null || slot.need != null);
  }

  /**
   * Without a surge the old pod goes before the new one is made, and with one after that is ready.
   */
  private boolean advance(String node, Slot slot) {
    Resident old = slot.outdated;
    if (old != null
        && old.isActive()
        && (surge > 0 ? slot.current != null && slot.current.isReady() : slot.need != null)) {
      factory.cluster.retire(old);
      return true;
    }
    Story need = slot.need;
    if (need == null || (surge == 0 && old != null && !old.isGone())) {
      return false;
    }
    slot.current = factory.create(draftFor(node, need.pod.name()), need).orElse(null);
    slot.need = slot.current == null ? need : null;
    return slot.current != null;
  }

  @Override
  public OptionalLong replicas() {
    return OptionalLong.of(slots.size());
  }

  @Override
  public Optional<Reason> unfinished() {
    long left =
        slots.values().stream()
            .filter(slot -> slot.outdated != null && slot.outdated.isActive())
            .count();
    long updated =
        slots.values().stream()
            .filter(slot -> slot.outdated != null && slot.current != null && slot.current.isReady())
            .count();
    return left == 0 ? Optional.empty() : Optional.of(Controller.blockedAt(updated, toUpdate));
  }
}
