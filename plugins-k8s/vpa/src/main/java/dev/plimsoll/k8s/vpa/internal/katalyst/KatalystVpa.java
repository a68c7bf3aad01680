package dev.plimsoll.k8s.vpa.internal.katalyst;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.Explanation.Action;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.KubernetesVersion;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Autoscaler;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.ContainerNames;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Hpas;
import dev.plimsoll.k8s.vpa.internal.InPlace;
import dev.plimsoll.k8s.vpa.internal.Legality;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Outcome;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The questions that both autoscalers answer, for Katalyst's VPA. */
public final class KatalystVpa implements Autoscaler {
  public static final Projection POD_FIELDS = Links.POD_FIELDS;

  private final Links links;
  private final Lister limitRanges;
  private final Hpas hpas;
  private final Listers listers;
  private final Function<KubeObject, Optional<ObjectRef>> rivalOf;

  /** The rival of a workload is a VPA of Kubernetes' that also sets its pods' resources. */
  public KatalystVpa(ResolverContext context, Function<KubeObject, Optional<ObjectRef>> rivalOf) {
    this.rivalOf = rivalOf;
    listers = context.listers();
    links = Links.shared(context);
    limitRanges = listers.lister(LimitRanges.KIND, LimitRanges.FIELDS);
    hpas = new Hpas(listers);
  }

  public static Reason conflict(ObjectRef kubernetes, ObjectRef katalyst) {
    return Code.AUTOSCALER_CONFLICT.because(
        kubernetes + " and " + katalyst + " both control the same pods", "Delete one of them.");
  }

  @Override
  public Resolution<ObjectRef> autoscalerOf(KubeObject pod) {
    return links.vpaOfPod(pod).then(vpa -> Resolution.of(vpa.ref()));
  }

  @Override
  public Resolution<List<ObjectRef>> podsOf(ObjectRef ref) {
    return links
        .vpas
        .get(ref)
        .map(links::podsOf)
        .orElseGet(() -> AnyKind.notFound(ref))
        .then(pods -> Resolution.of(pods.stream().map(KubeObject::ref).toList()));
  }

  @Override
  public Resolution<Outcome> explain(KubeObject pod) {
    return links
        .vpaOfPod(pod)
        .then(object -> Lenient.read(object, Kvpa::of))
        .then(vpa -> explain(vpa, pod));
  }

  private Resolution<Outcome> explain(Kvpa vpa, KubeObject pod) {
    KubernetesVersion version = KubernetesVersion.of(listers);
    PodShape shape = PodShape.of(pod, version);
    Resolution<ResizeAnnotations> resize =
        Lenient.read(pod, same -> ResizeAnnotations.of(vpa, pod, shape));
    PodShape after =
        resize.answer().map(annotations -> shape.with(annotations.resources())).orElse(shape);
    List<Reason> reasons = new ArrayList<>(resize.reasons());
    reasons.addAll(obstacles(vpa, pod));
    reasons.addAll(breaches(pod, shape, after));
    if (reasons.isEmpty() && after.equals(shape)) {
      reasons.add(
          Code.WITHIN_BOUNDS.because(pod.ref() + " already has what " + vpa.ref() + " wants", ""));
    }
    // Katalyst only annotates, so what the API server would refuse does not stop it.
    List<Reason> refusals =
        InPlace.refusals(
            pod, shape, after, LimitRanges.of(limitRanges.inNamespace(pod.namespace())), version);
    return Resolution.of(
            Outcome.proposed(
                vpa.ref(),
                true,
                after,
                refusals.isEmpty(),
                reasons.isEmpty() ? Action.RESIZE : Action.NONE))
        .withReasons(reasons)
        .withReasons(vpa.caps(pod.name(), shape))
        .withReasons(refusals);
  }

  private List<Reason> obstacles(Kvpa vpa, KubeObject pod) {
    List<Reason> reasons = ofSpec(vpa);
    if (!vpa.recommendsFor(pod)) {
      reasons.add(noRecommendation(vpa));
    }
    if (!vpa.matches(pod)) {
      reasons.add(
          Code.POD_EXCLUDED.because(
              vpa.ref()
                  + " has podMatchingStrategy "
                  + Lenient.word(vpa.matching())
                  + ", which leaves out "
                  + pod.ref(),
              "Set podMatchingStrategy to All."));
    }
    Resolution<KubeObject> target = links.workloadOf(vpa.object());
    target
        .answer()
        .filter(workload -> !Links.isEnabled(workload))
        .ifPresent(
            workload ->
                reasons.add(
                    Code.NOT_ENABLED.because(
                        workload.ref()
                            + " does not have VPA enabled, so Katalyst patches none of its pods",
                        "Annotate it with " + Links.ENABLE + "=true.")));
    Resolution<LabelSelector> selector =
        target.then(workload -> Lenient.read(workload, Links::selectorOf));
    reasons.addAll(selector.reasons());
    selector
        .answer()
        .filter(labels -> !labels.matches(pod.labels()))
        .ifPresent(
            labels ->
                reasons.add(
                    Code.SELECTOR_MISMATCH.because(
                        vpa.ref()
                            + " selects pods by "
                            + labels
                            + ", which "
                            + pod.ref()
                            + " does not match",
                        "Give the pod those labels, or correct the workload's selector.")));
    return reasons;
  }

  private static List<Reason> ofSpec(Kvpa vpa) {
    List<Reason> reasons = new ArrayList<>();
    String fix = "Set spec.updatePolicy.podUpdatingStrategy to Inplace.";
    if (vpa.isOff()) {
      reasons.add(
          Code.MODE_OFF.because(
              vpa.ref() + " has podUpdatingStrategy Off, so it only recommends", fix));
    } else if (vpa.strategy() == Kvpa.Strategy.RECREATE) {
      reasons.add(
          Code.MODE_UNSUPPORTED.because(
              vpa.ref() + " has podUpdatingStrategy Recreate, which Katalyst's controller rejects",
              fix));
    }
    return reasons;
  }

  private static Reason noRecommendation(Kvpa vpa) {
    return Code.NO_RECOMMENDATION.because(
        vpa.ref() + " has no resources for its pods' containers",
        "Check its recommender, and that a VerticalPodAutoscalerRecommendation is owned by it.");
  }

  private static List<Reason> breaches(KubeObject pod, PodShape before, PodShape after) {
    return Stream.concat(
            Legality.qosChange(pod.ref(), before.qos(), after.qos()).stream(),
            Legality.ofAmounts(pod.ref(), after).stream())
        .toList();
  }

  /** Returns what is illegal about the VPA's targets for one pod. */
  static List<Reason> breaches(Kvpa vpa, KubeObject pod) {
    PodShape shape = PodShape.of(pod);
    return breaches(pod, shape, shape.with(ResizeAnnotations.of(vpa, pod, shape).resources()));
  }

  @Override
  public Lister vpas() {
    return links.vpas;
  }

  @Override
  public void readBuiltInTypes(KubeObject vpa) {
    links.pods.get(vpa.namespace(), "");
  }

  /** The audit's rule for one of Katalyst's VPAs. */
  public void audit(KubeObject object, Findings findings) {
    findings
        .check(object, () -> Kvpa.of(object))
        .ifPresent(vpa -> findings.add(object, check(vpa, findings)));
  }

  @Override
  public void auditSurroundings(
      List<KubeObject> chosen, LabelSelector selector, Findings findings) {
    if (!chosen.isEmpty()) {
      hpas.findMalformed(findings);
    }
    // An annotation outlives its VPA, so this cannot start from the VPAs.
    if (selector.isEmpty() && links.isInstalled()) {
      Stream.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.DAEMON_SET)
          .flatMap(kind -> links.workloads.lister(kind).all().stream())
          .forEach(workload -> checkAnnotation(workload, findings));
    }
  }

  private Resolution<KubeObject> checkAnnotation(KubeObject workload, Findings findings) {
    Resolution<KubeObject> vpa =
        findings.check(workload, () -> links.vpaOfWorkload(workload)).orElseGet(Resolution::pass);
    findings.add(workload, vpa.reasons().stream().filter(Code.STALE_ANNOTATION::is).toList());
    return vpa;
  }

  private List<Reason> check(Kvpa vpa, Findings findings) {
    List<Reason> reasons = ofSpec(vpa);
    Resolution<KubeObject> target = links.workloadOf(vpa.object());
    reasons.addAll(target.reasons());
    if (vpa.hasNegativeAmount()) {
      reasons.add(
          Code.NEGATIVE_QUANTITY.because(
              vpa.ref() + " has a negative target or bound",
              "Correct the recommender, or the policy."));
    }
    target.answer().ifPresent(workload -> reasons.addAll(checkWorkload(vpa, workload, findings)));
    return reasons;
  }

  private List<Reason> checkWorkload(Kvpa vpa, KubeObject workload, Findings findings) {
    List<Reason> reasons =
        new ArrayList<>(checkAnnotation(workload, findings).reasonsAbout(vpa.ref()));
    List<KubeObject> pods =
        findings
            .check(workload, () -> Links.selectorOf(workload))
            .flatMap(any -> links.podsOf(vpa.object()).answer())
            .orElse(List.of());
    if (!vpa.isOff()) {
      reasons.addAll(hpas.conflicts(vpa.ref(), workload.ref(), vpa::controls));
      rivalOf.apply(workload).ifPresent(rival -> reasons.add(conflict(rival, vpa.ref())));
    }
    for (KubeObject pod : pods) {
      findings.check(pod, () -> checkPod(vpa, pod)).ifPresent(reasons::addAll);
    }
    List<Value> specs =
        pods.stream()
            .filter(pod -> Lenient.read(pod, PodShape::of).answer().isPresent())
            .map(pod -> pod.field("spec"))
            .toList();
    ContainerNames names = ContainerNames.of(specs);
    vpa.policies()
        .keySet()
        .forEach(name -> names.unmatched(vpa.ref(), name, false, true).ifPresent(reasons::add));
    if (pods.isEmpty()) {
      // It may have pods all the same, which its selector misses.
      Optional<KubeObject> missed =
          links.pods.inNamespace(workload.namespace()).stream()
              .filter(pod -> autoscalerOf(pod).answer().equals(Optional.of(vpa.ref())))
              .findFirst();
      missed
          .flatMap(pod -> findings.check(pod, () -> obstacles(vpa, pod)))
          .ifPresent(reasons::addAll);
      if (missed.isEmpty() && workload.origin().isPresent()) {
        reasons.add(Findings.NO_PODS);
      }
    }
    return reasons;
  }

  /** What would be illegal matters only for a pod that Katalyst would patch. */
  private static List<Reason> checkPod(Kvpa vpa, KubeObject pod) {
    List<Reason> breaches = breaches(vpa, pod);
    if (!vpa.recommendsFor(pod)) {
      return List.of(noRecommendation(vpa));
    }
    return vpa.isOff() || !vpa.matches(pod) || PodResources.isFinished(pod) ? List.of() : breaches;
  }
}
