package dev.plimsoll.k8s.vpa.internal.kubernetes;

import com.google.common.base.Suppliers;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Explanation.Action;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.KubernetesVersion;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.workload.PodsResolver;
import dev.plimsoll.k8s.vpa.internal.Autoscaler;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Hpas;
import dev.plimsoll.k8s.vpa.internal.InPlace;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Outcome;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.k8s.vpa.internal.manifest.MisspeltKinds;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.toolkit.Memo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The questions that both autoscalers answer, for Kubernetes' VPA. */
public final class KubernetesVpa implements Autoscaler {
  public static final Projection POD_FIELDS =
      InPlace.POD_FIELDS.and(Updater.POD_FIELDS).and(NewPod.POD_FIELDS);

  /** The actions that touch a running pod, or may. */
  private static final Set<Action> DISTURBING = Set.of(Action.EVICT, Action.RESIZE, Action.UNKNOWN);

  final Lister vpas;
  final Lister pods;

  final Controllers controllers;
  final VpaMatcher matcher;
  final Updater updater;
  final Disruption disruption;
  final Hpas hpas;
  final Quotas quotas;
  final NodeFit nodeFit;
  final Sizings sizings = new Sizings();
  private final Listers listers;
  private final Lister limitRanges;
  private final Admission admission;
  private final Boosts boosts;
  private final Supplier<Instant> now;
  private final Memo<KubernetesVersion, Map<String, String>> assumptions = new Memo<>(1);

  public KubernetesVpa(ResolverContext context) {
    listers = context.listers();
    Thresholds thresholds = Thresholds.of(context.settings());
    vpas = listers.lister(AutoscalerOf.VPA, Vpa.FIELDS);
    pods = listers.lister(Kinds.POD, POD_FIELDS);
    limitRanges = listers.lister(LimitRanges.KIND, LimitRanges.FIELDS);
    controllers = new Controllers(context);
    matcher = new VpaMatcher(context, controllers, vpas);
    updater = new Updater(thresholds);
    disruption = new Disruption(listers, controllers, pods, thresholds);
    admission = new Admission(listers, thresholds.namespace());
    hpas = new Hpas(listers);
    quotas = new Quotas(listers, pods);
    nodeFit = new NodeFit(listers, context);

    boosts = new Boosts(listers);
    now = () -> listers.coverage().moment().orElseGet(context.clock()::instant);
  }

  public Map<String, String> assumptions() {
    return assumptions.get(
        version(),
        version -> {
          Map<String, String> all = new LinkedHashMap<>(updater.thresholds().echo());
          all.put("kubernetes.version", version.assumption());
          return Collections.unmodifiableMap(all);
        });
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
    Optional<KubeObject> sole = matcher.sole(pod);
    if (sole.isPresent()) {
      return Resolution.of(sole.get().ref());
    }
    VpaMatcher.Match match = matcher.match(pod);
    return match
        .first(Vpa::admits)
        .map(vpa -> Resolution.of(vpa.ref()))
        .orElseGet(Resolution::pass)
        .withReasonsOf(choice(match));
  }

  /** Returns what the admission controller would write into a new pod. With no VPA, it passes. */
  public Resolution<String> patchOf(KubeObject pod) {
    VpaMatcher.Match match = matcher.match(pod);
    Resolution<String> none = Resolution.<String>pass().withReasonsOf(choice(match));
    Vpa vpa = match.shown().filter(shown -> !shown.isOff()).orElse(null);
    if (vpa == null) {
      return none;
    }
    Sizings.Sizing sizing = sizings.of(pod, vpa, rangesIn(pod.namespace()), version());
    Map<String, Requirements> changes = sizing.proposal().changes();
    List<Reason> refusals = changes.isEmpty() ? List.of() : sizing.next().refusals(sizing.ranges());
    if (!refusals.isEmpty()) {
      return none.withReasons(refusals);
    }
    return Resolution.of(ResourcesPatch.of(pod, changes))
        .withReasonsOf(none)
        .withReasons(Recommender.gaps(vpa, sizing.shape()))
        .withReasons(sizing.caps());
  }

  @Override
  public Resolution<Outcome> explain(KubeObject pod) {
    return explain(pod, circumstancesOf(pod), nodeFit::of);
  }

  Circumstances circumstancesOf(KubeObject pod) {
    Instant moment = now.get();
    return new Circumstances(
        matcher.match(pod),
        moment,
        Suppliers.memoize(this::version),
        Suppliers.memoize(() -> rangesIn(pod.namespace())),
        Suppliers.memoize(() -> admission.problem(moment)),
        disruption.groupOf(pod));
  }

  /** Takes what says whether the pod's replacement has a node, which an audit checks apart. */
  Resolution<Outcome> explain(
      KubeObject pod, Circumstances shared, Function<NewPod, List<Reason>> fit) {
    VpaMatcher.Match match = shared.match();
    Resolution<?> choice = choice(match);
    if (match.shown().isEmpty()) {
      return Resolution.<Outcome>pass().withReasonsOf(choice);
    }
    Vpa vpa = match.shown().get();
    KubernetesVersion version = shared.version().get();
    Sizings.Sizing sizing = sizings.of(pod, vpa, shared.limitRanges().get(), version);
    PodShape shape = sizing.shape();
    LimitRanges ranges = sizing.ranges();

    PodShape after = sizing.after();
    NewPod next = sizing.next();
    List<Reason> refusals = InPlace.refusals(pod, shape, after, ranges, version);
    List<Reason> overQuota = quotas.ofOne(next);
    boolean inPlaceAllowed =
        refusals.isEmpty() && overQuota.stream().noneMatch(Code.QUOTA_EXCEEDED::is);
    List<Reason> reasons = Recommender.gaps(vpa, shape);
    reasons.addAll(sizing.caps());
    reasons.addAll(refusals);
    reasons.addAll(overQuota);
    reasons.addAll(fit.apply(next));

    // The updater makes its own choice, among the VPAs that update or boost.
    Vpa updating = match.first(one -> one.updates() || one.boosted()).orElse(vpa);
    Vpa heeded = gates().heeded(updating);
    reasons.addAll(gates().off(updating));
    Optional<Action> update = update(pod, vpa, heeded, sizing, inPlaceAllowed, shared, reasons);
    if (update.isEmpty() && !vpa.isOff() && !updating.updates()) {
      reasons.add(
          Code.MODE_INITIAL.because(
              vpa.ref() + " is in mode Initial, so it sizes only new pods",
              "Delete the pod, or set updateMode to InPlaceOrRecreate."));
    }
    Action action =
        update.orElse(
            vpa.isOff() || sizing.proposal().changes().isEmpty() ? Action.NONE : Action.ON_CREATE);
    for (Vpa otherwise : gates().alternatives(updating)) {
      Optional<Action> other =
          update(pod, vpa, otherwise, sizing, inPlaceAllowed, shared, new ArrayList<>());
      if (!other.filter(DISTURBING::contains).equals(update.filter(DISTURBING::contains))) {
        action = Action.UNKNOWN;
        reasons.addAll(gates().unknown(updating));
        break;
      }
    }
    return Resolution.of(Outcome.proposed(vpa.ref(), vpa.admits(), after, inPlaceAllowed, action))
        .withReasonsOf(choice)
        .withReasons(reasons);
  }

  /**
   * Returns what the updater does about a pod, if it looks at the pod at all.
   *
   * @param sizer the VPA that the sizing is of
   * @param updating the one that the updater goes by
   */
  private Optional<Action> update(
      KubeObject pod,
      Vpa sizer,
      Vpa updating,
      Sizings.Sizing sizing,
      boolean inPlaceAllowed,
      Circumstances shared,
      List<Reason> reasons) {
    PodShape shape = sizing.shape();
    LimitRanges ranges = sizing.ranges();
    Optional<Boosts.Boost> boost = boosts.of(pod, shape, updating, shared.now());
    if (boost.isPresent()) {
      return Optional.of(updater.unboost(pod, boost.get(), inPlaceAllowed, shared, reasons));
    }
    if (!updating.updates()) {
      return Optional.empty();
    }
    Proposal own =
        updating.ref().equals(sizer.ref())
            ? sizing.proposal()
            : Proposal.of(updating, shape, ranges);
    Action action = updater.decide(pod, shape, updating, own, inPlaceAllowed, shared, reasons);
    sizing
        .next()
        .evictionLoop(updating, Drift.observedIn(pod), ranges)
        .filter(any -> sizing.next().refusals(ranges).isEmpty())
        .filter(any -> shared.group().tooFew(updating).isEmpty())
        .ifPresent(reasons::add);
    return Optional.of(action);
  }

  FeatureGates gates() {
    return updater.thresholds().gates();
  }

  KubernetesVersion version() {
    return KubernetesVersion.of(listers);
  }

  List<KubeObject> rangesIn(String namespace) {
    return limitRanges.inNamespace(namespace);
  }

  /** Returns the older VPA that the admission controller takes in place of this one. */
  Optional<Vpa> olderRival(Vpa vpa) {
    return matcher.targeting(vpa.target().key()).stream()
        .flatMap(rival -> Lenient.read(rival, Vpa::of).answer().stream())
        .filter(Vpa::admits)
        .findFirst()
        .filter(oldest -> !oldest.ref().equals(vpa.ref()));
  }

  @Override
  public Resolution<List<ObjectRef>> podsOf(ObjectRef ref) {
    return vpas.get(ref)
        .map(object -> Lenient.read(object, Vpa::of))
        .orElseGet(() -> AnyKind.notFound(ref))
        .then(vpa -> controllers.selector(vpa).then(selector -> podsOf(vpa, selector)));
  }

  /** If it has no pods, the first one that its selector matches says why. */
  private Resolution<List<ObjectRef>> podsOf(Vpa vpa, LabelSelector selector) {
    List<KubeObject> selected = PodsResolver.select(pods, vpa.ref().namespace(), selector);
    List<ObjectRef> own =
        selected.stream()
            .filter(
                pod ->
                    matcher.match(pod).shown().map(Vpa::object).equals(Optional.of(vpa.object())))
            .map(KubeObject::ref)
            .toList();
    if (own.isEmpty()) {
      return selected.isEmpty()
          ? Resolution.of(own)
          : Resolution.of(own).withReasonsOf(choice(matcher.match(selected.get(0))));
    }
    return Resolution.of(own).withReasons(vpa.admits() ? List.of() : List.of(off(vpa)));
  }

  @Override
  public Lister vpas() {
    return vpas;
  }

  @Override
  public void readBuiltInTypes(KubeObject object) {
    pods.get(object.namespace(), "");
    Lenient.read(object, Target::of)
        .answer()
        .map(Target::key)
        .filter(key -> controllers.wellKnown(key).isPresent())
        .ifPresent(controllers::intermediates);
  }

  @Override
  public void auditSurroundings(
      List<KubeObject> chosen, LabelSelector selector, Findings findings) {
    MisspeltKinds.find(listers, selector, findings);
    if (chosen.isEmpty()) {
      return;
    }
    if (chosen.stream()
        .anyMatch(vpa -> Lenient.read(vpa, Vpa::of).answer().filter(Vpa::admits).isPresent())) {

      admission
          .problem(now.get())
          .ifPresent(problem -> findings.add(admission.lease(), Optional.empty(), problem));
    }
    limitRanges.all().forEach(range -> findings.check(range, () -> LimitRanges.itemsOf(range)));
    disruption.findMalformed(findings);
    hpas.findMalformed(findings);
    quotas.findMalformed(findings);
  }

  /** Returns why the VPAs that come close to a pod do not control it. */
  private static Resolution<?> choice(VpaMatcher.Match match) {
    Resolution<?> why = match.misses();
    Vpa shown = match.shown().orElse(null);
    if (shown == null) {
      return why;
    }
    if (shown.isOff()) {
      why = why.withReasonsOf(Resolution.none(off(shown)).about(shown.ref()));
    }
    for (Vpa younger : match.fitting().stream().filter(Vpa::admits).skip(1).toList()) {
      why = why.withReasonsOf(Resolution.none(superseded(younger, shown)).about(younger.ref()));
    }
    return why;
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
}
