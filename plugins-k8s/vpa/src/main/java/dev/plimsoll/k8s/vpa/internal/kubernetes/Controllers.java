package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.workload.OwnersResolver;
import dev.plimsoll.k8s.model.workload.ReplicasResolver;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.toolkit.OwnerWalk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Workloads as VPA sees them. It knows seven kinds by their name alone, whatever the group; any
 * other it sees only through the scale subresource, which hides its owners. It never compares UIDs.
 */
final class Controllers {
  private static final Map<String, ResourceKind> WELL_KNOWN =
      Stream.of(
              Kinds.DEPLOYMENT,
              Kinds.REPLICA_SET,
              Kinds.STATEFUL_SET,
              Kinds.DAEMON_SET,
              Kinds.REPLICATION_CONTROLLER,
              Kinds.JOB,
              Kinds.CRON_JOB)
          .collect(toMap(ResourceKind::kind, kind -> kind));
  private static final String CRON_LABELS = "spec.jobTemplate.spec.template.metadata.labels";
  private static final Projection FIELDS =
      ReplicasResolver.BUILT_IN_FIELDS
          .and(Projection.of("status.numberReady", CRON_LABELS, "spec.template.metadata.labels"))
          .and(PodTemplate.FIELDS);

  private static final List<ResourceKind> TOP_KINDS =
      List.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.DAEMON_SET, Kinds.CRON_JOB);
  private static final Index<List<String>> BY_TEMPLATE_LABEL =
      workload ->
          templateLabels(workload).orElse(Map.of()).entrySet().stream()
              .map(label -> List.of(workload.namespace(), label.getKey(), label.getValue()))
              .toList();

  private static final Index<String> BY_NAME = workload -> List.of(workload.name());

  /** Objects by the controller that they name. */
  static final Index<Target.Key> BY_CONTROLLER =
      object -> object.controller().map(Target.Key::of).stream().toList();

  /**
   * A walk up the controllers.
   *
   * @param top the only workload whose VPA counts
   * @param failure why the walk found nothing at all
   */
  record Walk(Optional<ObjectRef> top, Optional<Reason> failure) {
    static Walk failed(Reason why) {
      return new Walk(Optional.empty(), Optional.of(why));
    }

    boolean endsAt(Target target) {
      return top.map(Target.Key::of).equals(Optional.of(target.key()));
    }
  }

  private final ResolverContext context;
  private final AnyKind objects;
  private final Map<String, Lister> wellKnown = new HashMap<>();

  /**
   * VPA reads the real scale subresource, so a plugin's own answer about replicas has no say here.
   */
  private final ReplicasResolver scales;

  Controllers(ResolverContext context) {
    this.context = context;
    scales = ReplicasResolver.shared(context);
    objects =
        new AnyKind(
            context.listers(),
            kind -> WELL_KNOWN.containsValue(kind) ? FIELDS : Projection.of("spec.replicas"));
    WELL_KNOWN.forEach((name, kind) -> wellKnown.put(name, objects.lister(kind)));
  }

  Optional<KubeObject> wellKnown(Target.Key key) {
    Lister lister = wellKnown.get(key.kind());
    return lister == null ? Optional.empty() : lister.get(key.namespace(), key.name());
  }

  Optional<KubeObject> find(Target target) {
    return WELL_KNOWN.containsKey(target.kind())
        ? wellKnown(target.key())
        : objects.lister(target.resourceKind()).get(target.namespace(), target.name());
  }

  /** Returns a workload of any well-known kind that has the target's name. */
  Optional<KubeObject> namesake(Target target) {
    return TOP_KINDS.stream()
        .flatMap(kind -> objects.lister(kind).get(target.namespace(), target.name()).stream())
        .findFirst();
  }

  /** Returns the workloads whose pod templates a selector matches. */
  List<KubeObject> wouldMake(String namespace, LabelSelector selector) {
    return selector.requiredLabels().entrySet().stream()
        .limit(1)
        .flatMap(
            label ->
                label.getValue().stream().map(value -> List.of(namespace, label.getKey(), value)))
        .flatMap(
            label ->
                TOP_KINDS.stream()
                    .flatMap(kind -> objects.lister(kind).by(BY_TEMPLATE_LABEL, label).stream()))
        .filter(workload -> templateLabels(workload).filter(selector::matches).isPresent())
        .toList();
  }

  /** Returns the ReplicaSets and Jobs through which a workload makes its pods. */
  List<KubeObject> intermediates(Target.Key key) {
    return objects
        .lister(key.kind().equals("CronJob") ? Kinds.JOB : Kinds.REPLICA_SET)
        .by(BY_CONTROLLER, key);
  }

  /** Walks up from a VPA's target. The owners of a custom one are hidden from VPA. */
  Walk fromTarget(Target target, KubeObject workload) {
    return WELL_KNOWN.containsKey(target.kind())
        ? above(workload, Optional.of(workload.ref()))
        : new Walk(Optional.of(workload.ref()), Optional.empty());
  }

  /** Walks up from an object's controller. The object itself is the top if there is none above. */
  Walk above(KubeObject start, Optional<ObjectRef> self) {
    OwnerWalk<KubeObject> walk =
        OwnerWalk.from(start, this::wellKnownControllerOf, object -> Target.Key.of(object.ref()));
    KubeObject last = walk.top().orElse(start);
    Optional<ObjectRef> top = walk.top().map(KubeObject::ref).or(() -> self);
    ObjectRef owner = last.controller().orElse(null);
    if (owner == null) {
      return new Walk(top, Optional.empty());
    }
    if (walk.again().isPresent()) {
      return Walk.failed(OwnersResolver.cycle(owner));
    }
    if (!WELL_KNOWN.containsKey(owner.kind())) {
      return atCustom(last.ref(), owner, top);
    }
    return Walk.failed(
        isLookalike(owner.resourceKind())
            ? ignoresGroup(Code.OWNER_MISSING, last.ref() + " is controlled by", owner)
            : OwnersResolver.missing(last.ref(), owner, false));
  }

  /** Returns a pod's topmost controller, if it is one or two steps up and all are well known. */
  Optional<KubeObject> builtInTop(KubeObject pod) {
    return wellKnownControllerOf(pod)
        .flatMap(
            first ->
                first.controller().isEmpty() ? Optional.of(first) : wellKnownControllerOf(first))
        .filter(top -> top.controller().isEmpty());
  }

  private Optional<KubeObject> wellKnownControllerOf(KubeObject child) {
    return child.controller().map(Target.Key::of).flatMap(this::wellKnown);
  }

  private Walk atCustom(ObjectRef child, ObjectRef owner, Optional<ObjectRef> below) {
    ResourceKind kind = owner.resourceKind().anyVersion();
    if (kind.equals(Kinds.NODE)) {
      return Walk.failed(
          Code.NO_CONTROLLER.because(
              child + " is a static pod, which VPA leaves alone",
              "Set its resources in its manifest on the node."));
    }
    Optional<ResourceType> type = context.listers().type(kind);
    if (type.isEmpty()) {
      return Walk.failed(OwnersResolver.missing(child, owner, false));
    }
    Resolution<Replicas> scale = scale(type.get(), owner.namespace(), owner.name());
    if (scale.answer().isPresent()) {
      return new Walk(Optional.of(owner), Optional.empty());
    }
    Reason why = scale.reasons().get(0);
    return why.code().equals(Reason.NOT_FOUND) || why.code().equals(ReplicasOf.NOT_SCALABLE)
        ? new Walk(below, Optional.empty())
        : Walk.failed(unreadable(why));
  }

  /** VPA always asks within a namespace, where a cluster-scoped type has no scale. */
  private Resolution<Replicas> scale(ResourceType type, String namespace, String name) {
    if (!type.namespaced()) {
      return Resolution.none(ReplicasOf.NOT_SCALABLE, type.kind() + " is cluster-scoped");
    }
    return scales.resolve(new ReplicasOf(ObjectRef.of(type.kind(), namespace, name)));
  }

  private static Reason unreadable(Reason why) {
    return Code.DEFINITION_MISSING.is(why)
        ? why
        : Code.SCALE_UNREADABLE.because(
            why.message() + ", so reading its scale fails and VPA gives up on all beneath it",
            why.fix());
  }

  /** Returns the selector of a VPA's target, or why VPA cannot get one. */
  Resolution<LabelSelector> selector(Vpa vpa) {
    Target target = vpa.target();
    Optional<KubeObject> found = find(target);
    if (found.isEmpty()) {
      return Resolution.none(missing(vpa, namesake(target).map(KubeObject::ref)));
    }
    KubeObject workload = found.get();
    Resolution<LabelSelector> selector =
        WELL_KNOWN.containsKey(target.kind())
            ? selectorOfBuiltIn(target.kind(), workload)
            : customSelector(vpa, workload);
    // A Job's selector is made by the server, so its manifest has none.
    boolean toCome = target.kind().equals("Job") && workload.ref().uid().isEmpty();
    if (selector.answer().filter(LabelSelector::isEmpty).isPresent() && !toCome) {
      return Resolution.none(
          Code.TARGET_HAS_NO_SELECTOR.because(
              vpa.ref() + " targets " + target + ", which gives no selector for its pods",
              target.kind().equals("CronJob")
                  ? "Add labels under " + CRON_LABELS + "."
                  : WELL_KNOWN.containsKey(target.kind())
                      ? "Give it a spec.selector."
                      : "Set labelSelectorPath in its CRD's scale subresource, and have its"
                          + " operator fill that field."));
    }
    return selector;
  }

  static Resolution<LabelSelector> selectorOfBuiltIn(String kind, KubeObject workload) {
    String path = kind.equals("CronJob") ? CRON_LABELS : "spec.selector";
    return Lenient.read(workload, object -> LabelSelector.from(object.field(path)));
  }

  private Resolution<LabelSelector> customSelector(Vpa vpa, KubeObject workload) {
    Resolution<Replicas> scale =
        scale(
            context.listers().type(vpa.target().resourceKind()).orElseThrow(),
            workload.namespace(),
            workload.name());
    if (scale.answer().isEmpty()) {
      Reason why = scale.reasons().get(0);
      return Resolution.none(
          !why.code().equals(ReplicasOf.NOT_SCALABLE)
              ? unreadable(why)
              : Code.TARGET_NOT_SCALABLE.because(
                  vpa.ref() + " targets " + vpa.target() + ", but " + why.message(),
                  "Add a scale subresource to its CRD, or target the built-in workload that it"
                      + " makes."));
    }
    String text = scale.answer().get().selector();
    // The operator writes the selector into a status that a manifest does not have yet.
    if (text.isEmpty() && workload.ref().uid().isEmpty() && mayGetSelector(workload)) {
      return Resolution.none(
          Code.NO_PODS.because(
              vpa.target() + " has not been applied, so its selector is not known", ""));
    }
    return Lenient.read(workload, object -> LabelSelector.from(Value.of(text)));
  }

  private boolean mayGetSelector(KubeObject workload) {
    String name = context.listers().type(workload.ref().resourceKind()).orElseThrow().name();
    return context
        .listers()
        .lister(Kinds.CRD, Projection.of("spec.versions.subresources.scale"))
        .get("", name)
        .stream()
        .flatMap(crd -> crd.field("spec.versions").elements().stream())
        .anyMatch(
            version ->
                version.at("subresources.scale.labelSelectorPath").text().startsWith(".status."));
  }

  Reason missing(Vpa vpa, Optional<ObjectRef> likely) {
    return lookalike(vpa.target())
        .map(meant -> ignoresGroup(Code.TARGET_MISSING, vpa.ref() + " is meant for", meant))
        .or(() -> inOtherNamespace(vpa).filter(any -> likely.isEmpty()))
        .orElseGet(() -> absent(vpa, likely));
  }

  /** Returns whether a custom kind has the name of a built-in one, as Kruise's StatefulSet has. */
  private static boolean isLookalike(ResourceKind kind) {
    return WELL_KNOWN.containsKey(kind.kind()) && kind.group().contains(".");
  }

  /** Returns the custom workload that a target names, or that has its kind and name. */
  private Optional<ObjectRef> lookalike(Target target) {
    if (isLookalike(target.resourceKind())) {
      return Optional.of(ObjectRef.of(target.resourceKind(), target.namespace(), target.name()));
    }
    try {
      return context.listers().types().stream()
          .map(ResourceType::kind)
          .filter(kind -> kind.kind().equals(target.kind()) && isLookalike(kind))
          .flatMap(kind -> objects.lister(kind).get(target.namespace(), target.name()).stream())
          .map(KubeObject::ref)
          .findFirst();
    } catch (PlimsollException e) {
      // The target is missing all the same; only the likely cause is not known.
      return Optional.empty();
    }
  }

  private static Reason ignoresGroup(Code code, String subject, ObjectRef custom) {
    return code.because(
        "%s %s of group %s, but VPA ignores the group of a kind that it knows, and finds no built-in %s of that name"
            .formatted(subject, custom, custom.resourceKind().group(), custom.kind()),
        "No targetRef can reach that kind. Use the built-in "
            + custom.kind()
            + ", or do without VPA.");
  }

  /** In files, either the VPA or its target often lacks the namespace that the other states. */
  private Optional<Reason> inOtherNamespace(Vpa vpa) {
    Target target = vpa.target();
    if (vpa.object().origin().isEmpty()) {
      return Optional.empty();
    }
    return objects
        .lister(WELL_KNOWN.getOrDefault(target.kind(), target.resourceKind()))
        .by(BY_NAME, target.name())
        .stream()
        .filter(workload -> workload.origin().isPresent())
        .findFirst()
        .map(
            workload -> {
              boolean targetLacksIt = workload.namespace().equals("default");
              boolean unstated = targetLacksIt || target.namespace().equals("default");
              String stated = targetLacksIt ? target.namespace() : workload.namespace();
              return Code.TARGET_MISSING.because(
                  "%s is not in the namespace of its target, %s%s"
                      .formatted(
                          vpa.ref(),
                          workload.ref(),
                          unstated ? "; a manifest with no namespace counts as in default" : ""),
                  "Set metadata.namespace: %s on the %s%s."
                      .formatted(
                          stated,
                          targetLacksIt ? target.kind() : "VPA",
                          unstated
                              ? ", or pass -n " + stated + " if the files are applied with that"
                              : ""));
            });
  }

  private static Reason absent(Vpa vpa, Optional<ObjectRef> likely) {
    Target target = vpa.target();
    String kind =
        WELL_KNOWN.containsKey(target.kind())
            ? ""
            : " (apiVersion \"" + target.apiVersion() + "\")";
    return Code.TARGET_MISSING.because(
        vpa.ref()
            + " targets "
            + target
            + kind
            + (vpa.object().origin().isPresent()
                ? ", which is not in the files"
                : ", which does not exist"),
        likely
            .map(workload -> "Set " + Target.spell(workload))
            .orElse("Correct its targetRef, or delete the VPA."));
  }

  static Reason notTopmost(Vpa vpa, ObjectRef top) {
    return Code.TARGET_NOT_TOPMOST.because(
        vpa.ref()
            + " targets "
            + vpa.target()
            + ", but VPA goes only by the topmost controller that it can see, "
            + top,
        "Set " + Target.spell(top));
  }

  /** Returns the labels that a well-known workload gives its pods, if it says. */
  static Optional<Map<String, String>> templateLabels(KubeObject workload) {
    return Stream.of("spec.template.metadata.labels", CRON_LABELS)
        .filter(path -> isWellKnown(workload))
        .map(workload::field)
        .filter(Value::isPresent)
        .map(Value::textMembers)
        .findFirst();
  }

  static boolean isWellKnown(KubeObject workload) {
    return WELL_KNOWN.containsValue(workload.ref().resourceKind().anyVersion());
  }
}
