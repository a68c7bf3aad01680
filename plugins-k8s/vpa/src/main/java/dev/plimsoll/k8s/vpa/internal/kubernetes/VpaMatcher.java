package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import dev.plimsoll.toolkit.Memo;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Picks a pod's VPA as the admission controller does, and says why the others miss. */
final class VpaMatcher {
  private record Named(String namespace, String name) {}

  private static final Index<Named> BY_TARGET_NAME =
      vpa -> List.of(new Named(vpa.namespace(), Target.of(vpa).name()));
  private static final Index<String> BY_NAMESPACE = vpa -> List.of(vpa.namespace());

  /** Those that are malformed or switched off, about which there is always something to say. */
  private static final Index<Target.Key> IDLE =
      vpa ->
          Lenient.read(vpa, Vpa::of).answer().filter(read -> !read.isOff()).isPresent()
              ? List.of()
              : Target.INDEX.keys(vpa);

  /**
   * The VPAs that fit a pod, oldest first and whatever their mode.
   *
   * @param misses why others that come close do not, each reason being about its VPA
   */
  record Match(List<Vpa> fitting, Resolution<?> misses) {
    Optional<Vpa> first(Predicate<Vpa> considered) {
      return fitting.stream().filter(considered).findFirst();
    }

    /** Returns the one that controls the pod, or else would if it were switched on. */
    Optional<Vpa> shown() {
      return first(Vpa::admits).or(() -> first(any -> true));
    }
  }

  private final Resolvers resolvers;
  private final Controllers controllers;
  private final Lister vpas;
  private final Memo<KubeObject, Resolution<Vpa>> recentlyRead = new Memo<>(64);

  VpaMatcher(Resolvers resolvers, Controllers controllers, Lister vpas) {
    this.resolvers = resolvers;
    this.controllers = controllers;
    this.vpas = vpas;
  }

  List<KubeObject> targeting(Target.Key key) {
    return vpas.by(Target.INDEX, key).stream().sorted(Target.SENIORITY).toList();
  }

  /**
   * Answers the common case without reading the VPA: a built-in workload that selects the pod has
   * one VPA, which is switched on. In any other case it returns nothing, and {@link #match}
   * decides.
   */
  Optional<KubeObject> sole(KubeObject pod) {
    if (pod.controller().isEmpty() || !vpas.has(BY_NAMESPACE, pod.namespace())) {
      return Optional.empty();
    }
    KubeObject top = controllers.builtInTop(pod).orElse(null);
    if (top == null) {
      return Optional.empty();
    }
    Target.Key key = Target.Key.of(top.ref());
    List<KubeObject> candidates = vpas.by(Target.INDEX, key);
    return candidates.size() == 1
            && vpas.count(IDLE, key) == 0
            && Controllers.selectorOfBuiltIn(key.kind(), top)
                .answer()
                .filter(selector -> !selector.isEmpty() && selector.matches(pod.labels()))
                .isPresent()
        ? Optional.of(candidates.get(0))
        : Optional.empty();
  }

  Match match(KubeObject pod) {
    if (pod.controller().isEmpty()) {
      return new Match(
          List.of(),
          Resolution.none(
              Code.NO_CONTROLLER.because(
                  pod.ref() + " has no controller, and VPA finds pods only through one",
                  "Run it from a Deployment, or another workload.")));
    }
    if (!vpas.has(BY_NAMESPACE, pod.namespace())) {
      return new Match(List.of(), Resolution.pass());
    }
    Controllers.Walk walk = controllers.above(pod, Optional.empty());
    List<Vpa> fitting = new ArrayList<>();
    Resolution<?> misses = Resolution.pass().withReasons(walk.failure().stream().toList());
    for (KubeObject candidate :
        walk.top().map(Target.Key::of).map(this::targeting).orElse(List.of())) {
      Resolution<Vpa> fit = read(candidate).then(vpa -> fit(vpa, pod));
      fit.answer().ifPresent(fitting::add);
      misses = fit.reasons().isEmpty() ? misses : misses.withReasonsOf(fit.about(candidate.ref()));
    }
    if (fitting.isEmpty()) {
      misses = misses.withReasonsOf(nearMisses(pod, walk));
    }
    return new Match(fitting, misses.keepingReasons(eachOnce -> true));
  }

  private Resolution<Vpa> read(KubeObject vpa) {
    return recentlyRead.get(vpa, same -> Lenient.read(vpa, Vpa::of));
  }

  private Resolution<Vpa> fit(Vpa vpa, KubeObject pod) {
    return controllers
        .selector(vpa)
        .then(
            selector ->
                selector.matches(pod.labels())
                    ? Resolution.of(vpa)
                    : Resolution.none(mismatch(vpa, selector, pod.ref().toString())));
  }

  static Reason mismatch(Vpa vpa, LabelSelector selector, String pods) {
    return Code.SELECTOR_MISMATCH.because(
        vpa.ref()
            + " takes the selector "
            + selector
            + " from its target, and the labels of "
            + pods
            + " do not match it",
        "Give the pods those labels, or correct the workload's selector.");
  }

  /** Those that share a name with one of the pod's owners, in their target or their own. */
  private Resolution<?> nearMisses(KubeObject pod, Controllers.Walk walk) {
    List<ObjectRef> owners = resolvers.resolve(new OwnersOf(pod.ref())).answer().orElse(List.of());
    Set<KubeObject> candidates = new LinkedHashSet<>();
    for (ObjectRef owner : Stream.concat(pod.controller().stream(), owners.stream()).toList()) {
      candidates.addAll(vpas.by(BY_TARGET_NAME, new Named(pod.namespace(), owner.name())));
      vpas.get(pod.namespace(), owner.name()).ifPresent(candidates::add);
    }
    Resolution<?> misses = Resolution.pass();
    for (KubeObject candidate : candidates) {
      misses =
          misses.withReasonsOf(
              read(candidate).then(vpa -> whyNot(vpa, walk, owners)).about(candidate.ref()));
    }
    return misses;
  }

  private Resolution<Vpa> whyNot(Vpa vpa, Controllers.Walk walk, List<ObjectRef> owners) {
    if (walk.endsAt(vpa.target())) {
      return Resolution.pass();
    }
    if (controllers.find(vpa.target()).isEmpty()) {
      return Resolution.none(controllers.missing(vpa, walk.top()));
    }
    if (owners.stream().map(Target.Key::of).noneMatch(vpa.target().key()::equals)) {
      return Resolution.pass();
    }
    Resolution<Vpa> usable = controllers.selector(vpa).then(selector -> Resolution.pass());
    if (walk.top().isPresent()) {
      ObjectRef top = walk.top().get();
      if (usable.reasons().isEmpty()) {
        return Resolution.none(Controllers.notTopmost(vpa, top));
      }
      Reason why = usable.reasons().get(0);
      return Resolution.none(new Reason(why.code(), why.message(), "Set " + Target.spell(top)));
    }
    return !usable.reasons().isEmpty() || walk.failure().isPresent()
        ? usable
        : Resolution.none(
            Code.TARGET_NOT_SCALABLE.because(
                vpa.ref()
                    + " targets "
                    + vpa.target()
                    + ", but VPA cannot see past "
                    + owners.get(0)
                    + ", which has no scale subresource",
                "Add a scale subresource to that kind's CRD, and set "
                    + Target.spell(owners.get(0))));
  }
}
