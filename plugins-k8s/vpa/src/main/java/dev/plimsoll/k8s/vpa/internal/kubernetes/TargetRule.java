package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.workload.PodsResolver;
import dev.plimsoll.k8s.vpa.internal.AuditRule;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Hpas;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Outcome;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a VPA's target, and then the target's pods or, if it has none yet, its template. */
public record TargetRule(KubernetesVpa cluster) implements AuditRule {
  /**
   * The reasons of a pod's explanation that are findings. Those about the choice of VPA are not.
   */
  private static final Set<Code> FROM_PODS =
      EnumSet.of(
          Code.NEGATIVE_QUANTITY,
          Code.REQUEST_ABOVE_LIMIT,
          Code.LIMIT_RANGE_VIOLATED,
          Code.POD_REFUSED,
          Code.EVICTION_LOOP,
          Code.CONFIG_UNSUPPORTED,
          Code.NO_RECOMMENDATION,
          Code.LIMIT_CAPS_REQUEST,
          Code.TOO_FEW_REPLICAS,
          Code.EVICTION_BLOCKED);

  @Override
  public void check(KubeObject object, Findings findings) {
    Vpa vpa = Lenient.read(object, Vpa::of).answer().orElse(null);
    if (vpa == null) {
      return;
    }
    Resolution<LabelSelector> selector = cluster.controllers.selector(vpa);
    findings.add(object, selector.reasons());
    KubeObject workload = cluster.controllers.find(vpa.target()).orElse(null);
    if (workload != null) {
      findings.addIfMalformed(workload, selector);
      findings
          .check(workload, () -> checkTarget(vpa, workload, selector.answer(), findings))
          .ifPresent(reasons -> findings.add(object, reasons));
    }
  }

  private List<Reason> checkTarget(
      Vpa vpa, KubeObject workload, Optional<LabelSelector> selector, Findings findings) {
    Controllers.Walk walk = cluster.controllers.fromTarget(vpa.target(), workload);
    if (!walk.endsAt(vpa.target())) {
      return List.of(
          walk.failure().orElseGet(() -> Controllers.notTopmost(vpa, walk.top().orElseThrow())));
    }
    List<Reason> reasons = new ArrayList<>();
    if (!vpa.isOff()) {
      reasons.addAll(
          cluster.hpas.conflicts(
              vpa.ref(), workload.ref(), metric -> controls(vpa, workload, metric)));
    }
    if (selector.isPresent()) {
      Set<KubeObject> pods = podsNear(workload, selector.get());
      Map<List<Object>, Circumstances> known = new HashMap<>();
      for (KubeObject pod : pods) {
        findings
            .check(pod, () -> checkPod(vpa, selector.get(), pod, known))
            .ifPresent(reasons::addAll);
      }
      if (pods.isEmpty()) {
        Recommender.unsupported(vpa).ifPresent(reasons::add);
      }
      if (pods.isEmpty() && workload.origin().isPresent()) {
        checkTemplate(vpa, workload, selector.get(), reasons);
      }
    }
    return reasons;
  }

  /** Returns the pods that a workload selects or owns. Where the two differ, something is wrong. */
  private Set<KubeObject> podsNear(KubeObject workload, LabelSelector selector) {
    Set<KubeObject> pods =
        new LinkedHashSet<>(PodsResolver.select(cluster.pods, workload.namespace(), selector));
    Target.Key key = Target.Key.of(workload.ref());
    pods.addAll(cluster.pods.by(Controllers.BY_CONTROLLER, key));
    for (KubeObject intermediate : cluster.controllers.intermediates(key)) {
      pods.addAll(cluster.pods.by(Controllers.BY_CONTROLLER, Target.Key.of(intermediate.ref())));
    }
    return pods;
  }

  /** Where the containers are not known, any name that no policy has stands for them. */
  private static boolean controls(Vpa vpa, KubeObject workload, Hpas.Metric metric) {
    List<String> known =
        PodTemplate.of(workload).spec().get("containers").elements().stream()
            .map(container -> container.get("name").scalar().orElse(""))
            .toList();
    Stream<String> containers =
        !metric.container().isEmpty()
            ? Stream.of(metric.container())
            : !known.isEmpty()
                ? known.stream()
                : Stream.concat(vpa.policies().keySet().stream(), Stream.of("*"));
    return containers.map(vpa::policy).anyMatch(policy -> policy.controls(metric.resource()));
  }

  /** Takes the circumstances of the target's own pods so far, by their controllers and labels. */
  private List<Reason> checkPod(
      Vpa vpa, LabelSelector selector, KubeObject pod, Map<List<Object>, Circumstances> known) {
    if (PodResources.isFinished(pod)) {
      return List.of();
    }
    if (!selector.matches(pod.labels())) {
      return List.of(VpaMatcher.mismatch(vpa, selector, pod.ref().toString()));
    }
    List<Object> key = List.of(pod.controller(), pod.labels());
    Circumstances shared = known.get(key);
    if (shared == null) {
      Controllers.Walk walk = cluster.controllers.above(pod, Optional.empty());
      if (!walk.endsAt(vpa.target())) {
        return ofStranger(vpa, pod, walk);
      }
      shared = cluster.circumstancesOf(pod);
      known.put(key, shared);
    }
    return ofOwnPod(vpa, pod, shared);
  }

  private List<Reason> ofStranger(Vpa vpa, KubeObject pod, Controllers.Walk walk) {
    List<Reason> near = cluster.matcher.match(pod).misses().reasonsAbout(vpa.ref());
    if (!near.isEmpty()) {
      return near;
    }
    String others = walk.top().map(top -> "the pods of " + top).orElse(pod.ref().toString());
    return List.of(
        walk.failure()
            .filter(failure -> !Code.NO_CONTROLLER.is(failure))
            .orElseGet(() -> overlap(vpa, others)));
  }

  private List<Reason> ofOwnPod(Vpa vpa, KubeObject pod, Circumstances shared) {
    Resolution<Outcome> explained = cluster.explain(pod, shared, next -> List.of());
    if (explained
        .answer()
        .flatMap(outcome -> outcome.autoscaler().or(outcome::previewOf))
        .filter(vpa.ref()::equals)
        .isEmpty()) {
      return List.of();
    }
    return explained.reasons().stream()
        .filter(
            reason ->
                vpa.isOff()
                    ? Code.NO_RECOMMENDATION.is(reason) || Code.CONFIG_UNSUPPORTED.is(reason)
                    : FROM_PODS.stream().anyMatch(code -> code.is(reason))
                        || (cluster.gates().heeded(vpa).resizesInPlace()
                            && (Code.QOS_CHANGE.is(reason) || Code.RESIZE_INFEASIBLE.is(reason))))
        .toList();
  }

  /** What can be told of a workload's pods before there are any. */
  private void checkTemplate(
      Vpa vpa, KubeObject workload, LabelSelector selector, List<Reason> reasons) {
    reasons.add(Findings.NO_PODS);
    if (Controllers.templateLabels(workload)
        .filter(labels -> !selector.matches(labels))
        .isPresent()) {
      reasons.add(VpaMatcher.mismatch(vpa, selector, "its pod template"));
    }
    Vpa heeded = cluster.gates().heeded(vpa);
    if (heeded.updates()
        && !(heeded.resizesInPlace() && cluster.updater.thresholds().inPlaceSkipsBudget())
        && !cluster.hpas.scales(workload.ref())) {
      long replicas = workload.field("spec.replicas").integer().orElse(0);
      if (replicas > 0) {
        cluster.disruption.tooFew(vpa, workload.ref(), replicas).ifPresent(reasons::add);
      }
    }
    cluster.controllers.wouldMake(workload.namespace(), selector).stream()
        .filter(other -> !other.equals(workload))
        .forEach(other -> reasons.add(overlap(vpa, "the pod template of " + other.ref())));
  }

  private static Reason overlap(Vpa vpa, String others) {
    return Code.SELECTOR_OVERLAP.because(
        "the selector that "
            + vpa.ref()
            + " takes from its target also matches "
            + others
            + ", whose usage the recommender mixes in",
        "Give the workloads labels that tell them apart.");
  }
}
