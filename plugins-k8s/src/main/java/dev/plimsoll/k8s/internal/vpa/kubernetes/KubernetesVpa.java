package dev.plimsoll.k8s.internal.vpa.kubernetes;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Explanation.Action;
import dev.plimsoll.k8s.internal.resources.PodShape;
import dev.plimsoll.k8s.internal.vpa.Autoscaler;
import dev.plimsoll.k8s.internal.vpa.Code;
import dev.plimsoll.k8s.internal.vpa.Findings;
import dev.plimsoll.k8s.internal.vpa.Hpas;
import dev.plimsoll.k8s.internal.vpa.InPlace;
import dev.plimsoll.k8s.internal.vpa.Lenient;
import dev.plimsoll.k8s.internal.vpa.LimitRanges;
import dev.plimsoll.k8s.internal.vpa.Outcome;
import dev.plimsoll.k8s.internal.vpa.Target;
import dev.plimsoll.k8s.internal.workload.AnyKind;
import dev.plimsoll.k8s.internal.workload.PodsResolver;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The questions that both autoscalers answer, for Kubernetes' VPA. */
public final class KubernetesVpa implements Autoscaler {
  public static final Projection POD_FIELDS = InPlace.POD_FIELDS.and(Updater.POD_FIELDS);

  final Lister vpas;
  final Lister pods;
  final Lister limitRanges;
  final Controllers controllers;
  final VpaMatcher matcher;
  final Updater updater;
  final Hpas hpas;

  public KubernetesVpa(ResolverContext context) {
    Listers listers = context.listers();
    Thresholds thresholds = Thresholds.of(context.settings());
    vpas = listers.lister(AutoscalerOf.VPA, Vpa.FIELDS);
    pods = listers.lister(Kinds.POD, POD_FIELDS);
    limitRanges = listers.lister(LimitRanges.KIND, LimitRanges.FIELDS);
    controllers = new Controllers(context);
    matcher = new VpaMatcher(context, controllers, vpas);
    updater =
        new Updater(
            thresholds,
            new Disruption(listers, controllers, pods, thresholds),
            new Admission(listers, thresholds.namespace()));
    hpas = new Hpas(listers);
  }

  public Map<String, String> assumptions() {
    return updater.thresholds().echo();
  }

  /** Returns the workload that a VPA would have to target to control a pod. */
  public Resolution<ObjectRef> targetFor(KubeObject pod) {
    return controllers
        .above(pod, Optional.empty())
        .top()
        .map(Resolution::of)
        .orElseGet(Resolution::pass);
  }

  /** Returns a VPA that is switched on for a workload or for its topmost controller. */
  public Optional<ObjectRef> activeFor(KubeObject object) {
    return controllers
        .above(object, Optional.of(object.ref()))
        .top()
        .map(Target.Key::of)
        .map(matcher::targeting)
        .orElse(List.of())
        .stream()
        .flatMap(vpa -> Lenient.read(vpa, Vpa::of).answer().stream())
        .filter(Vpa::admits)
        .map(Vpa::ref)
        .findFirst();
  }

  @Override
  public Resolution<ObjectRef> autoscalerOf(KubeObject pod) {
    VpaMatcher.Match match = matcher.match(pod);
    return match
        .first(Vpa::admits)
        .map(vpa -> Resolution.of(vpa.ref()))
        .orElseGet(Resolution::pass)
        .withReasons(choiceReasons(match));
  }

  @Override
  public Resolution<Outcome> explain(KubeObject pod) {
    VpaMatcher.Match match = matcher.match(pod);
    List<Reason> reasons = choiceReasons(match);
    if (match.shown().isEmpty()) {
      return Resolution.<Outcome>pass().withReasons(reasons);
    }
    Vpa vpa = match.shown().get();
    PodShape shape = PodShape.of(pod);
    LimitRanges ranges = LimitRanges.of(limitRanges.inNamespace(pod.namespace()));
    Proposal proposal = Proposal.of(vpa, shape, ranges);
    PodShape after = shape.with(proposal.changes());
    List<Reason> refusals = InPlace.refusals(pod, shape, after, ranges);
    reasons.addAll(coverage(vpa, shape));
    reasons.addAll(refusals);

    Action action = vpa.isOff() || proposal.changes().isEmpty() ? Action.NONE : Action.ON_CREATE;
    // The updater makes its own choice, in which a VPA in mode Initial has no part.
    Optional<Vpa> updating = match.first(Vpa::updates);
    if (updating.isPresent()) {
      Proposal own =
          updating.get().ref().equals(vpa.ref())
              ? proposal
              : Proposal.of(updating.get(), shape, ranges);
      action = updater.decide(pod, shape, updating.get(), own, refusals.isEmpty(), reasons);
    } else if (!vpa.isOff()) {
      reasons.add(
          Code.MODE_INITIAL.because(
              vpa.ref() + " is in mode Initial, so it sizes only new pods",
              "Delete the pod, or set updateMode to InPlaceOrRecreate."));
    }
    return Resolution.of(
            Outcome.proposed(vpa.ref(), vpa.admits(), after, refusals.isEmpty(), action))
        .withReasons(reasons);
  }

  @Override
  public Resolution<List<ObjectRef>> podsOf(ObjectRef ref) {
    return vpas.get(ref)
        .map(object -> Lenient.read(object, Vpa::of))
        .orElseGet(() -> AnyKind.notFound(ref))
        .then(
            vpa ->
                controllers
                    .selector(vpa)
                    .then(
                        selector -> {
                          List<VpaMatcher.Match> others = new ArrayList<>();
                          List<ObjectRef> own = new ArrayList<>();
                          for (KubeObject pod :
                              PodsResolver.select(pods, ref.namespace(), selector)) {
                            VpaMatcher.Match match = matcher.match(pod);
                            if (match
                                .shown()
                                .filter(shown -> shown.object().equals(vpa.object()))
                                .isPresent()) {
                              own.add(pod.ref());
                            } else {
                              others.add(match);
                            }
                          }
                          List<Reason> why =
                              own.isEmpty()
                                  ? others.stream()
                                      .limit(1)
                                      .flatMap(match -> choiceReasons(match).stream())
                                      .toList()
                                  : vpa.admits() ? List.of() : List.of(off(vpa));
                          return Resolution.<List<ObjectRef>>of(own).withReasons(why);
                        }));
  }

  @Override
  public void audit(LabelSelector selector, Findings findings) {
    new KubernetesAudit(this, findings).run(selector);
  }

  private static List<Reason> choiceReasons(VpaMatcher.Match match) {
    List<Reason> reasons = new ArrayList<>(match.misses());
    match
        .shown()
        .ifPresent(
            shown -> {
              if (shown.isOff()) {
                reasons.add(off(shown));
              }
              match.fitting().stream()
                  .filter(Vpa::admits)
                  .skip(1)
                  .forEach(younger -> reasons.add(superseded(younger, shown)));
            });
    return reasons;
  }

  private static Reason off(Vpa vpa) {
    return Code.MODE_OFF.because(
        vpa.ref() + " is in mode Off, so it only recommends",
        "Set spec.updatePolicy.updateMode to Initial, Recreate or InPlaceOrRecreate.");
  }

  static Reason superseded(Vpa younger, Vpa oldest) {
    String effect =
        younger.updates() && !oldest.updates()
            ? ", so one evicts by its own bounds and the other sets the values"
            : ", which alone counts";
    return Code.SUPERSEDED.because(
        younger.ref() + " has the same target as the older " + oldest.ref() + effect,
        "Delete one of them.");
  }

  private static List<Reason> coverage(Vpa vpa, PodShape pod) {
    List<Reason> reasons = new ArrayList<>();
    List<String> names = pod.containers().stream().map(PodShape.Container::name).toList();
    names.stream()
        .filter(name -> vpa.policy(name).off())
        .forEach(
            name ->
                reasons.add(
                    Code.CONTAINER_MODE_OFF.because(
                        "the policy of " + vpa.ref() + " for container " + name + " has mode Off",
                        "Set that policy's mode to Auto.")));
    if (names.stream().noneMatch(vpa.recommendations()::containsKey)
        && reasons.size() < names.size()) {
      reasons.add(noRecommendation(vpa));
    }
    return reasons;
  }

  static Reason noRecommendation(Vpa vpa) {
    return Code.NO_RECOMMENDATION.because(
        vpa.ref() + " has no recommendation for its pods' containers",
        vpa.recommenders().isEmpty()
            ? "Wait a few minutes, then check vpa-recommender and metrics-server."
            : "Check that a recommender named " + vpa.recommenders().get(0) + " is running.");
  }
}
