package dev.plimsoll.k8s.internal.autoscaling;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.Explanation.Action;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.k8s.internal.resources.PodShape;
import dev.plimsoll.k8s.internal.vpa.Code;
import dev.plimsoll.k8s.internal.vpa.Findings;
import dev.plimsoll.k8s.internal.vpa.Outcome;
import dev.plimsoll.k8s.internal.vpa.Target;
import dev.plimsoll.k8s.internal.vpa.katalyst.KatalystVpa;
import dev.plimsoll.k8s.internal.vpa.kubernetes.KubernetesVpa;
import dev.plimsoll.k8s.internal.workload.AnyKind;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Where both kinds control a pod, Kubernetes' is given. One that cannot be read spoils only its
 * part.
 */
public final class Autoscalers {

  private final AnyKind pods;
  private final KubernetesVpa kubernetes;
  private final KatalystVpa katalyst;

  private Autoscalers(ResolverContext context) {

    kubernetes = new KubernetesVpa(context);
    katalyst = new KatalystVpa(context.listers(), kubernetes::activeFor);
    pods =
        new AnyKind(
            context.listers(), kind -> KubernetesVpa.POD_FIELDS.and(KatalystVpa.POD_FIELDS));
    pods.lister(Kinds.POD);
  }

  public static List<ResolverProvider<?, ?>> providers() {
    return List.of(
        provider(
            AutoscalerOf.class,
            (both, question) -> both.pods.with(question.pod(), both::autoscalerOf)),
        provider(
            ExplanationOf.class, (both, question) -> both.pods.with(question.pod(), both::explain)),
        provider(PodsOfAutoscaler.class, (both, question) -> both.podsOf(question.autoscaler())),
        provider(AuditOf.class, (both, question) -> both.audit(question.selector())));
  }

  private static <Q extends Question<A>, A> ResolverProvider<Q, A> provider(
      Class<Q> type, BiFunction<Autoscalers, Q, Resolution<A>> answer) {
    return ResolverProvider.of(
        type,
        context -> {
          Autoscalers both = new Autoscalers(context);
          return question -> answer.apply(both, question);
        });
  }

  private Resolution<ObjectRef> autoscalerOf(KubeObject pod) {
    Resolution<ObjectRef> first = contained(() -> kubernetes.autoscalerOf(pod));
    Resolution<ObjectRef> second = contained(() -> katalyst.autoscalerOf(pod));
    return first
        .answer()
        .or(second::answer)
        .map(Resolution::of)
        .orElseGet(Resolution::pass)
        .withReasons(reasons(pod, first, second, first.answer(), second.answer()));
  }

  private Resolution<Explanation> explain(KubeObject pod) {
    Resolution<Outcome> first = contained(() -> kubernetes.explain(pod));
    Resolution<Outcome> second = contained(() -> katalyst.explain(pod));
    Optional<ObjectRef> controlling = first.answer().flatMap(Outcome::autoscaler);
    List<Reason> reasons =
        reasons(pod, first, second, controlling, second.answer().flatMap(Outcome::autoscaler));
    boolean unknown =
        reasons.stream()
            .anyMatch(reason -> reason.isFailure() || Code.DEFINITION_MISSING.is(reason));
    Outcome outcome =
        (controlling.isPresent() ? first.answer() : second.answer().or(first::answer))
            .orElseGet(
                () -> Outcome.untouched(PodShape.of(pod), unknown ? Action.UNKNOWN : Action.NONE));
    return Resolution.<Explanation>of(outcome.assuming(kubernetes.assumptions()))
        .withReasons(reasons);
  }

  private List<Reason> reasons(
      KubeObject pod,
      Resolution<?> first,
      Resolution<?> second,
      Optional<ObjectRef> ofKubernetes,
      Optional<ObjectRef> ofKatalyst) {
    Set<Reason> reasons = new LinkedHashSet<>();
    pod.defect().ifPresent(defect -> reasons.add(Reason.malformed(pod, defect)));
    if (ofKubernetes.isPresent() && ofKatalyst.isPresent()) {
      reasons.add(KatalystVpa.conflict(ofKubernetes.get(), ofKatalyst.get()));
    }
    // Why the other kind does nothing is no news, unless it could not be read.
    first.reasons().stream()
        .filter(reason -> ofKatalyst.isEmpty() || !Code.NO_CONTROLLER.is(reason))
        .forEach(reasons::add);
    second.reasons().stream()
        .filter(reason -> ofKubernetes.isEmpty() || reason.isFailure())
        .forEach(reasons::add);
    if (reasons.isEmpty() && ofKubernetes.isEmpty() && ofKatalyst.isEmpty()) {
      reasons.add(noAutoscaler(pod));
    }
    return List.copyOf(reasons);
  }

  private Reason noAutoscaler(KubeObject pod) {
    Optional<ObjectRef> top = contained(() -> kubernetes.targetFor(pod)).answer();
    return Code.NO_AUTOSCALER.because(
        "no VPA targets an owner of " + pod.ref(),
        top.map(workload -> "Create a VerticalPodAutoscaler with " + Target.spell(workload))
            .orElse("Run the pod from a workload that VPA can scale."));
  }

  private Resolution<List<ObjectRef>> podsOf(ObjectRef vpa) {
    return (vpa.resourceKind().anyVersion().equals(Katalyst.VPA) ? katalyst : kubernetes)
        .podsOf(vpa);
  }

  private Resolution<Audit> audit(LabelSelector selector) {
    Findings findings = new Findings();
    List.of(kubernetes, katalyst).forEach(autoscaler -> autoscaler.audit(selector, findings));
    return Resolution.of(findings.finish());
  }

  private static <A> Resolution<A> contained(Supplier<Resolution<A>> part) {
    try {
      return part.get();
    } catch (PlimsollException e) {
      return Resolution.none(Reason.of(e));
    }
  }
}
