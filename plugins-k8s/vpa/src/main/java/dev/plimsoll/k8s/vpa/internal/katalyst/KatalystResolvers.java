package dev.plimsoll.k8s.vpa.internal.katalyst;

import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Answers the questions in {@link Katalyst}. */
public final class KatalystResolvers {
  private KatalystResolvers() {}

  public static List<ResolverProvider<?, ?>> providers() {
    return List.of(
        about(
            Katalyst.VpaOfPod.class,
            Katalyst.VpaOfPod::pod,
            (links, pod) -> found(links.vpaOfPod(pod), pod)),
        about(
            Katalyst.VpaOfWorkload.class,
            Katalyst.VpaOfWorkload::workload,
            (links, workload) -> found(links.vpaOfWorkload(workload), workload)),
        about(
            Katalyst.WorkloadOf.class,
            Katalyst.WorkloadOf::vpa,
            (links, vpa) -> found(links.workloadOf(vpa), vpa)),
        about(
            Katalyst.ProfileOf.class,
            Katalyst.ProfileOf::vpa,
            (links, vpa) -> found(links.profileOf(vpa), vpa)),
        about(
            Katalyst.IsEnabled.class,
            Katalyst.IsEnabled::workload,
            (links, workload) -> Resolution.of(Links.isEnabled(workload))),
        about(
            Katalyst.RecommendationsOf.class,
            Katalyst.RecommendationsOf::vpa,
            (links, vpa) ->
                Resolution.of(links.recommendationsOf(vpa).stream().map(KubeObject::ref).toList())),
        about(
            Katalyst.ResourcesOf.class,
            Katalyst.ResourcesOf::vpa,
            (links, vpa) -> Resolution.of(Kvpa.of(vpa))),
        about(
            Katalyst.HasCaughtUp.class,
            Katalyst.HasCaughtUp::pod,
            (links, pod) -> hasCaughtUp(pod)),
        about(Katalyst.IsLegal.class, Katalyst.IsLegal::vpa, KatalystResolvers::isLegal),
        ResolverProvider.of(
            Katalyst.ResizeOf.class,
            context -> {
              Links links = Links.shared(context);
              return question ->
                  links.with(
                      question.vpa(),
                      object -> {
                        Kvpa vpa = Kvpa.of(object);
                        return links.with(
                            question.pod(),
                            pod -> Resolution.of(ResizeAnnotations.of(vpa, pod, PodShape.of(pod))));
                      });
            }));
  }

  /** A question about one object, which is looked up first. */
  private static <Q extends Question<A>, A> ResolverProvider<Q, A> about(
      Class<Q> type,
      Function<Q, ObjectRef> subject,
      BiFunction<Links, KubeObject, Resolution<A>> answer) {
    return ResolverProvider.of(
        type,
        context -> {
          Links links = Links.shared(context);
          return question ->
              links.with(subject.apply(question), object -> answer.apply(links, object));
        });
  }

  private static Resolution<ObjectRef> found(Resolution<KubeObject> search, KubeObject from) {
    Resolution<ObjectRef> ref = search.then(object -> Resolution.of(object.ref()));
    return ref.answer().isPresent() || !ref.reasons().isEmpty()
        ? ref
        : Resolution.none(
            Code.NO_AUTOSCALER.because("no VPA of Katalyst's controls " + from.ref(), ""));
  }

  private static Resolution<Boolean> hasCaughtUp(KubeObject pod) {
    PodShape shape = PodShape.of(pod);
    Resolution<Boolean> same =
        Lenient.read(pod, object -> shape.with(ResizeAnnotations.present(pod)).equals(shape));
    return Resolution.of(same.answer().orElse(false)).withReasons(same.reasons());
  }

  private static Resolution<Boolean> isLegal(Links links, KubeObject object) {
    Kvpa vpa = Kvpa.of(object);
    return links
        .podsOf(object)
        .then(
            pods -> {
              List<Reason> reasons =
                  pods.stream()
                      .map(pod -> Lenient.read(pod, same -> KatalystVpa.breaches(vpa, pod)))
                      .flatMap(checked -> checked.answer().orElse(checked.reasons()).stream())
                      .toList();
              return Resolution.of(reasons.stream().allMatch(Code.MALFORMED::is))
                  .withReasons(reasons);
            });
  }
}
