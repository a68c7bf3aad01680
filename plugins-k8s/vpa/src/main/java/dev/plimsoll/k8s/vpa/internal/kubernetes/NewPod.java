package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static java.util.stream.Collectors.toCollection;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.Quota;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Legality;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * A pod that a controller is yet to make, once the admission controller has sized it.
 *
 * @param model the pod that it replaces, or else the workload whose template it is made from
 * @param spec the model's pod spec
 * @param sized the resources whose requests the VPA sets
 * @param charge what it counts for
 * @param modelsCharge what its model counts for
 */
record NewPod(
    KubeObject model,
    Value spec,
    PodShape shape,
    Set<String> sized,
    Quota.Charge charge,
    Quota.Charge modelsCharge) {
  /** What is read of the spec of a pod or of a template. */
  static final List<String> SPEC_FIELDS =
      List.of(
          "containers.name",
          "containers.resources",
          "containers.resizePolicy",
          "initContainers.name",
          "initContainers.resources",
          "initContainers.restartPolicy",
          "resources",
          "overhead",
          "activeDeadlineSeconds",
          "priorityClassName",
          "nodeSelector",
          "tolerations",
          "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution");

  static final Projection POD_FIELDS =
      Projection.of(SPEC_FIELDS.stream().map(field -> "spec." + field).toArray(String[]::new));

  static NewPod of(
      KubeObject model, Value spec, PodShape before, Proposal proposal, LimitRanges ranges) {
    PodShape shape = ranges.withDefaults(before.with(proposal.changes())).started();
    return new NewPod(
        model,
        spec,
        shape,
        proposal.changes().values().stream()
            .flatMap(change -> change.requests().keySet().stream())
            .collect(toCollection(TreeSet::new)),
        Quota.Charge.of(spec, shape),
        Quota.Charge.of(spec, before));
  }

  /** Returns the new pod for a replica whose resources are those of this one's model. */
  NewPod replacing(KubeObject replica) {
    return new NewPod(replica, replica.field("spec"), shape, sized, charge, modelsCharge);
  }

  /** Returns why the API server would refuse it, quotas aside. */
  List<Reason> refusals(LimitRanges ranges) {
    return Legality.refusals(model.ref(), shape, ranges);
  }

  /**
   * Says so if the updater would find it out of bounds as soon as it runs. Its replacement is made
   * in the same way, so that goes on until the recommendation changes.
   *
   * @param updating the VPA that the updater goes by, which need not be the one that sized it
   */
  Optional<Reason> evictionLoop(Vpa updating, Predicate<String> observed, LimitRanges ranges) {
    // The updater falls back to evicting the pods that it can never resize.
    boolean evicts =
        updating.mode() == Vpa.Mode.IN_PLACE_OR_RECREATE
            ? shape.hasPodLevelResources()
            : updating.updates() && !updating.resizesInPlace();
    if (!evicts || sized.isEmpty()) {
      return Optional.empty();
    }
    Drift drift = new Drift(shape, observed, updating, Proposal.of(updating, shape, ranges));
    Optional<String> range = ranges.merged(LimitRanges.POD).map(LimitRanges.Item::source);
    return drift
        .outOfBounds()
        .filter(any -> drift.meetsEvictionRequirements())
        .map(
            breach ->
                Code.EVICTION_LOOP.because(
                    "each new pod of %s is evicted by %s and comes back the same: %s%s"
                        .formatted(
                            owner(),
                            updating.ref(),
                            breach,
                            range
                                .map(name -> ", once the bounds are scaled to fit " + name)
                                .orElse("")),
                    range.isPresent()
                        ? "Set maxAllowed so that the containers together stay within the"
                            + " LimitRange, or widen that."
                        : "Keep one VPA on the workload, and check that its target lies within its"
                            + " bounds."));
  }

  /** Returns the controller that makes it. */
  ObjectRef owner() {
    return model.ref().resourceKind().anyVersion().equals(Kinds.POD)
        ? model.controller().orElse(model.ref())
        : model.ref();
  }
}
