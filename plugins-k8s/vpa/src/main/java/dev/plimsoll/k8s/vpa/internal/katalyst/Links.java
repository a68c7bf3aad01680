package dev.plimsoll.k8s.vpa.internal.katalyst;

import static java.util.Comparator.comparing;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.workload.OwnersResolver;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.InPlace;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The links between pods, workloads, VPAs and profiles. Each is an index or a name look-up. */
final class Links {
  private static final String NAME = "vpa.katalyst.kubewharf.io/name";
  static final String ENABLE = "vpa.katalyst.kubewharf.io/enable";
  private static final String SELECTOR = "vpa.katalyst.kubewharf.io/selector";
  private static final String PROFILE_ENABLE = "spd.katalyst.kubewharf.io/enable";
  private static final Projection WORKLOAD_FIELDS =
      Projection.annotations(NAME, ENABLE, SELECTOR, PROFILE_ENABLE)
          .and(Projection.of("spec.selector"));

  /** A target may be of any kind, so pods and VPAs have those fields too. */
  private static final Projection VPA_FIELDS = Kvpa.FIELDS.and(WORKLOAD_FIELDS);

  private static final Index<String> BY_NAMESPACE = vpa -> List.of(vpa.namespace());

  static final Projection POD_FIELDS =
      InPlace.POD_FIELDS
          .and(WORKLOAD_FIELDS)
          .and(Projection.of("metadata.creationTimestamp"))
          .and(Projection.annotations(ResizeAnnotations.RESOURCES));

  private static final List<ResourceKind> USUAL_WORKLOADS =
      List.of(
          Kinds.DEPLOYMENT,
          Kinds.STATEFUL_SET,
          Kinds.DAEMON_SET,
          Kinds.REPLICA_SET,
          Kinds.REPLICATION_CONTROLLER,
          Kinds.JOB,
          Kinds.CRON_JOB);

  final Lister vpas;
  final Lister pods;
  final AnyKind workloads;
  private final Listers listers;
  private final Lister profiles;
  private final Lister recommendations;

  static Links shared(ResolverContext context) {
    return context.shared(Links.class, own -> new Links(own.listers()));
  }

  private Links(Listers listers) {
    this.listers = listers;
    vpas = listers.lister(Katalyst.VPA, VPA_FIELDS);
    pods = listers.lister(Kinds.POD, POD_FIELDS);
    profiles =
        listers.lister(
            Katalyst.PROFILE, Projection.of("metadata.creationTimestamp", "spec.targetRef"));
    recommendations = listers.lister(Katalyst.RECOMMENDATION, Projection.NONE);
    workloads =
        new AnyKind(
            listers,
            kind ->
                kind.equals(Kinds.POD)
                    ? POD_FIELDS
                    : kind.equals(Katalyst.VPA) ? VPA_FIELDS : WORKLOAD_FIELDS);
    USUAL_WORKLOADS.forEach(workloads::lister);
  }

  /** Goes on with a pod, a VPA or a workload. */
  <A> Resolution<A> with(ObjectRef ref, Function<KubeObject, Resolution<A>> next) {
    return workloads.with(ref, next);
  }

  boolean isInstalled() {
    return listers.type(Katalyst.VPA).isPresent();
  }

  static boolean isEnabled(KubeObject workload) {
    return workload.annotation(ENABLE).orElse("").equals("true");
  }

  /** Searches every owner, controller or not, level by level. It passes if none has a VPA. */
  Resolution<KubeObject> vpaOfPod(KubeObject pod) {
    if (!vpas.has(BY_NAMESPACE, pod.namespace())) {
      return Resolution.pass();
    }
    Resolution<KubeObject> misses = Resolution.pass();
    Set<ObjectRef> seen = new HashSet<>();
    for (Deque<KubeObject> next = new ArrayDeque<>(List.of(pod)); !next.isEmpty(); ) {
      KubeObject child = next.remove();
      for (Owner owner : child.owners()) {
        Optional<KubeObject> workload = workloads.get(owner.ref());
        if (workload.isEmpty()) {
          misses =
              misses.withReasons(List.of(OwnersResolver.missing(child.ref(), owner.ref(), false)));
        } else if (seen.add(workload.get().ref())) {
          Resolution<KubeObject> vpa = vpaOfWorkload(workload.get());
          if (vpa.answer().isPresent()) {
            return vpa.withReasonsOf(misses);
          }
          misses = misses.withReasonsOf(vpa);
          next.add(workload.get());
        }
      }
    }
    return misses;
  }

  Resolution<KubeObject> vpaOfWorkload(KubeObject workload) {
    List<KubeObject> candidates = targeting(vpas, workload);
    Optional<String> named = workload.annotation(NAME);
    Optional<KubeObject> chosen =
        candidates.stream().filter(vpa -> named.equals(Optional.of(vpa.name()))).findFirst();
    List<Reason> reasons = new ArrayList<>();
    if (named.isPresent() && chosen.isEmpty()) {
      reasons.add(
          Code.STALE_ANNOTATION.because(
              workload.ref()
                  + " names the VPA \""
                  + named.get()
                  + "\", which does not exist or targets something else",
              "Remove its annotation " + NAME + "."));
    }
    if (candidates.isEmpty()) {
      return Resolution.<KubeObject>pass().withReasons(reasons);
    }
    KubeObject winner = chosen.orElse(candidates.get(0));
    Resolution<KubeObject> vpa = Resolution.of(winner).withReasons(reasons).about(workload.ref());
    for (KubeObject other : candidates) {
      if (!other.equals(winner)) {
        Reason superseded =
            Code.SUPERSEDED.because(
                other.ref() + " has the same target as " + winner.ref() + ", which alone counts",
                "Delete one of them.");
        vpa = vpa.withReasons(List.of(superseded)).about(other.ref());
      }
    }
    return vpa;
  }

  /** A target's apiVersion is optional, and only its group counts. */
  private static List<KubeObject> targeting(Lister lister, KubeObject workload) {
    ResourceKind kind = workload.ref().resourceKind().anyVersion();
    return lister.by(Target.INDEX, Target.Key.of(workload.ref())).stream()
        .filter(
            object ->
                Target.of(object).apiVersion().isEmpty()
                    || Target.of(object).resourceKind().equals(kind))
        .sorted(Target.SENIORITY)
        .toList();
  }

  Resolution<KubeObject> workloadOf(KubeObject vpa) {
    Target target = Target.of(vpa);
    Stream<ResourceKind> kinds =
        !target.apiVersion().isEmpty()
            ? Stream.of(target.resourceKind())
            : listers.types().stream()
                .map(ResourceType::kind)
                .filter(kind -> kind.kind().equals(target.kind()));
    Optional<KubeObject> workload = firstNamed(kinds, target);
    if (workload.isPresent()) {
      return Resolution.of(workload.get());
    }
    return Resolution.none(
        Code.TARGET_MISSING.because(
            vpa.ref()
                + " targets "
                + target
                + ", which "
                + (vpa.origin().isPresent() ? "is not in the files" : "does not exist"),
            firstNamed(USUAL_WORKLOADS.stream(), target)
                .map(namesake -> "Set " + Target.spell(namesake.ref()))
                .orElse("Correct its targetRef, or delete the VPA.")));
  }

  private Optional<KubeObject> firstNamed(Stream<ResourceKind> kinds, Target target) {
    return kinds
        .flatMap(kind -> workloads.lister(kind).get(target.namespace(), target.name()).stream())
        .findFirst();
  }

  /**
   * Returns the selector that narrows a workload's pods; one that has none is left to ownership.
   */
  static LabelSelector selectorOf(KubeObject workload) {
    return LabelSelector.from(
        workload.annotation(SELECTOR).isPresent()
            ? workload.field("metadata.annotations").get(SELECTOR)
            : workload.field("spec.selector"));
  }

  /** Returns the pods that the workload selects and whose own VPA this is. */
  Resolution<List<KubeObject>> podsOf(KubeObject vpa) {
    return workloadOf(vpa)
        .then(workload -> Lenient.read(workload, Links::selectorOf))
        .then(
            selector ->
                Resolution.of(
                    pods.select(vpa.namespace(), selector).stream()
                        .filter(
                            pod ->
                                vpaOfPod(pod)
                                    .answer()
                                    .map(KubeObject::ref)
                                    .equals(Optional.of(vpa.ref())))
                        .toList()));
  }

  Resolution<KubeObject> profileOf(KubeObject vpa) {
    return workloadOf(vpa)
        .then(
            workload -> {
              if (!workload.annotation(PROFILE_ENABLE).orElse("").equals("true")) {
                return Resolution.none(
                    Code.NO_PROFILE.because(
                        workload.ref() + " does not have profiles enabled",
                        "Annotate it with " + PROFILE_ENABLE + "=true."));
              }
              return targeting(profiles, workload).stream()
                  .min(comparing(profile -> !profile.name().equals(workload.name())))
                  .map(Resolution::of)
                  .orElseGet(
                      () ->
                          Resolution.none(
                              Code.NO_PROFILE.because(
                                  "no ServiceProfileDescriptor targets " + workload.ref(),
                                  "Check that Katalyst's SPD controller is running.")));
            });
  }

  List<KubeObject> recommendationsOf(KubeObject vpa) {
    return vpa.ref().uid().isEmpty()
        ? List.of()
        : recommendations.by(Index.OWNER_UID, vpa.ref().uid());
  }
}
