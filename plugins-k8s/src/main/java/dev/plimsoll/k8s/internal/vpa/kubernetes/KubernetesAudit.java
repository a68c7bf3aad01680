package dev.plimsoll.k8s.internal.vpa.kubernetes;

import static dev.plimsoll.k8s.internal.resources.ResourceLists.amount;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.internal.resources.PodResources;
import dev.plimsoll.k8s.internal.resources.ResourceLists;
import dev.plimsoll.k8s.internal.vpa.Code;
import dev.plimsoll.k8s.internal.vpa.Findings;
import dev.plimsoll.k8s.internal.vpa.Hpas;
import dev.plimsoll.k8s.internal.vpa.Lenient;
import dev.plimsoll.k8s.internal.vpa.LimitRanges;
import dev.plimsoll.k8s.internal.vpa.Outcome;
import dev.plimsoll.k8s.internal.vpa.Target;
import dev.plimsoll.k8s.internal.workload.PodsResolver;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks each of Kubernetes' VPAs: its spec, then its target, then its pods if it has any. */
record KubernetesAudit(KubernetesVpa cluster, Findings findings) {
  /** What an explanation says of the choice of VPA is found here from the VPA's own side. */
  private static final Set<Code> FROM_PODS =
      EnumSet.of(
          Code.NEGATIVE_QUANTITY,
          Code.REQUEST_ABOVE_LIMIT,
          Code.LIMIT_RANGE_VIOLATED,
          Code.NO_RECOMMENDATION,
          Code.TOO_FEW_REPLICAS,
          Code.EVICTION_BLOCKED);

  void run(LabelSelector selector) {
    List<KubeObject> chosen =
        cluster.vpas.all().stream().filter(vpa -> selector.matches(vpa.labels())).toList();
    List<Vpa> sound = new ArrayList<>();
    for (KubeObject object : chosen) {
      findings.countChecked();
      findings.check(object, () -> Vpa.of(object)).ifPresent(sound::add);
    }
    sound.forEach(vpa -> findings.add(vpa.object(), check(vpa)));
    sound.stream()
        .filter(Vpa::admits)
        .findFirst()
        .flatMap(vpa -> cluster.updater.admission().problem(vpa.object().origin().isPresent()))
        .ifPresent(problem -> findings.add(cluster.updater.admission().lease(), problem));
    if (!chosen.isEmpty()) {
      cluster
          .limitRanges
          .all()
          .forEach(range -> findings.check(range, () -> LimitRanges.itemsOf(range)));
      cluster.updater.disruption().findMalformed(findings);
      cluster.hpas.findMalformed(findings);
    }
  }

  private List<Reason> check(Vpa vpa) {
    List<Reason> reasons = new ArrayList<>();
    checkBounds(vpa, reasons);
    if (vpa.admits()) {
      cluster.matcher.targeting(vpa.target().key()).stream()
          .flatMap(rival -> Lenient.read(rival, Vpa::of).answer().stream())
          .filter(Vpa::admits)
          .findFirst()
          .filter(oldest -> !oldest.ref().equals(vpa.ref()))
          .ifPresent(oldest -> reasons.add(KubernetesVpa.superseded(vpa, oldest)));
    }
    Resolution<LabelSelector> selector = cluster.controllers.selector(vpa);
    reasons.addAll(selector.reasons());
    cluster
        .controllers
        .find(vpa.target())
        .ifPresent(
            workload -> {
              findings.add(
                  workload, selector.reasons().stream().filter(Code.MALFORMED::is).toList());
              findings.check(
                  workload, () -> reasons.addAll(checkTarget(vpa, workload, selector.answer())));
            });
    return reasons;
  }

  private void checkBounds(Vpa vpa, List<Reason> reasons) {
    List<LimitRanges.Item> ranges =
        vpa.isOff()
            ? List.of()
            : LimitRanges.of(cluster.limitRanges.inNamespace(vpa.target().namespace())).items();
    vpa.policies()
        .forEach(
            (container, policy) -> {
              for (String resource : ResourceLists.sum(policy.min(), policy.max()).keySet()) {
                Quantity min = amount(policy.min(), resource);
                Quantity max = amount(policy.max(), resource);
                String bounds = "the " + resource + " bounds of container " + container;
                if (min.signum() < 0 || max.signum() < 0) {
                  reasons.add(
                      Code.NEGATIVE_QUANTITY.because(
                          bounds + " in " + vpa.ref() + " are negative",
                          "Correct minAllowed and maxAllowed."));
                } else if (exceeds(min, max)) {
                  reasons.add(
                      Reason.malformed(
                          vpa.object(),
                          bounds + " have minAllowed " + min + " above maxAllowed " + max));
                } else if (!policy.off() && policy.resources().contains(resource)) {
                  // Other containers can make up a pod's minimum, but not take away from its
                  // maximum.
                  ranges.stream()
                      .filter(
                          range ->
                              exceeds(min, amount(range.max(), resource))
                                  || (range.type().equals(LimitRanges.CONTAINER)
                                      && exceeds(amount(range.min(), resource), max)))
                      .forEach(
                          range ->
                              reasons.add(
                                  Code.LIMIT_RANGE_VIOLATED.because(
                                      bounds
                                          + " in "
                                          + vpa.ref()
                                          + " lie wholly outside "
                                          + range.source()
                                          + ", so its pods will be refused",
                                      "Bring minAllowed and maxAllowed within the LimitRange.")));
                }
              }
            });
    if (vpa.recommendations().values().stream()
        .flatMap(entry -> entry.target().values().stream())
        .anyMatch(target -> target.signum() < 0)) {
      reasons.add(
          Code.NEGATIVE_QUANTITY.because(
              vpa.ref() + " has a negative target", "Correct the recommender."));
    }
  }

  private static boolean exceeds(Quantity floor, Quantity ceiling) {
    return ceiling.signum() != 0 && floor.compareTo(ceiling) > 0;
  }

  private List<Reason> checkTarget(Vpa vpa, KubeObject workload, Optional<LabelSelector> selector) {
    Controllers.Walk walk =
        cluster.controllers.wellKnown(vpa.target().key()).isPresent()
            ? cluster.controllers.above(workload, Optional.of(workload.ref()))
            : new Controllers.Walk(Optional.of(workload.ref()), Optional.empty());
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
    selector.ifPresent(
        labels -> {
          Set<KubeObject> pods =
              new LinkedHashSet<>(PodsResolver.select(cluster.pods, workload.namespace(), labels));
          Stream.concat(
                  Stream.of(workload),
                  cluster.controllers.intermediates(vpa.target().key()).stream())
              .forEach(
                  owner ->
                      pods.addAll(
                          cluster.pods.by(Controllers.BY_CONTROLLER, Target.Key.of(owner.ref()))));
          pods.forEach(
              pod -> findings.check(pod, () -> reasons.addAll(checkPod(vpa, labels, pod))));
          if (pods.isEmpty() && workload.origin().isPresent()) {
            checkTemplate(vpa, workload, labels, reasons);
          }
        });
    return reasons;
  }

  /** Where the containers are not known, any name that no policy has stands for them. */
  private static boolean controls(Vpa vpa, KubeObject workload, Hpas.Metric metric) {
    List<String> known =
        workload.field("spec.template.spec.containers").elements().stream()
            .map(container -> container.get("name").scalar().orElse(""))
            .toList();
    Stream<String> containers =
        !metric.container().isEmpty()
            ? Stream.of(metric.container())
            : !known.isEmpty()
                ? known.stream()
                : Stream.concat(vpa.policies().keySet().stream(), Stream.of("*"));
    return containers
        .map(vpa::policy)
        .anyMatch(policy -> !policy.off() && policy.resources().contains(metric.resource()));
  }

  private List<Reason> checkPod(Vpa vpa, LabelSelector selector, KubeObject pod) {
    if (PodResources.isFinished(pod)) {
      return List.of();
    }
    if (!selector.matches(pod.labels())) {
      return List.of(VpaMatcher.mismatch(vpa, selector, pod.ref().toString()));
    }
    Controllers.Walk walk = cluster.controllers.above(pod, Optional.empty());
    if (!walk.endsAt(vpa.target())) {
      List<Reason> near =
          cluster.matcher.match(pod).misses().stream()
              .filter(miss -> miss.message().startsWith(vpa.ref() + " "))
              .toList();
      return !near.isEmpty()
          ? near
          : List.of(
              walk.failure()
                  .filter(failure -> !Code.NO_CONTROLLER.is(failure))
                  .orElseGet(
                      () ->
                          overlap(
                              vpa,
                              walk.top()
                                  .map(top -> "the pods of " + top)
                                  .orElse(pod.ref().toString()))));
    }
    Resolution<Outcome> explained = cluster.explain(pod);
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
                    ? Code.NO_RECOMMENDATION.is(reason)
                    : FROM_PODS.stream().anyMatch(code -> code.is(reason))
                        || (vpa.resizesInPlace()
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
    if (vpa.updates()
        && !(vpa.resizesInPlace() && cluster.updater.thresholds().inPlaceSkipsBudget())
        && !cluster.hpas.scales(workload.ref())) {
      workload.field("spec.replicas").integer().stream()
          .filter(replicas -> replicas > 0)
          .forEach(
              replicas ->
                  cluster
                      .updater
                      .disruption()
                      .tooFew(vpa, workload.ref().toString(), replicas)
                      .ifPresent(reasons::add));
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
