package dev.plimsoll.k8s.simulation.internal.admission;

import static java.util.Comparator.comparingLong;

import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.model.Taint;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Does the API server's part when a pod is created: it fills in defaults, and then refuses or
 * accepts.
 */
public final class AdmissionChain {
  private static final ResourceKind PRIORITY_CLASS =
      ResourceKind.of("scheduling.k8s.io", "PriorityClass");
  private static final Projection PRIORITY_FIELDS =
      Projection.of("value", "globalDefault", "preemptionPolicy");
  private static final ResourceKind RUNTIME_CLASS = ResourceKind.of("node.k8s.io", "RuntimeClass");
  private static final Projection RUNTIME_FIELDS = Projection.of("overhead", "scheduling");
  private static final Map<String, Long> SYSTEM_PRIORITIES =
      Map.of("system-node-critical", 2_000_001_000L, "system-cluster-critical", 2_000_000_000L);

  /**
   * One admission plugin. It answers with the pod as it leaves it, and with what it could not know.
   */
  private interface Step {
    Resolution<Pod> apply(AdmissionChain chain, Draft draft);
  }

  /** These go by the pod alone, and so give the same for all replicas. */
  private static final List<Step> DEFAULTS =
      List.of(
          AdmissionChain::limitRangeDefaults,
          AdmissionChain::priority,
          AdmissionChain::defaultTolerations,
          (chain, draft) -> ExtendedResourceToleration.apply(draft, chain.cluster),
          AdmissionChain::runtimeClass);

  private static final List<Step> STEPS =
      List.of(AdmissionChain::defaults, AdmissionChain::ofPlugins, AdmissionChain::validation);

  private final Cluster cluster;
  private final Picture picture;
  private final QuotaAccounts quotas;
  private final Map<Pod, Resolution<Pod>> defaultedTemplates = new HashMap<>();

  public AdmissionChain(Cluster cluster, QuotaAccounts quotas) {
    this.cluster = cluster;
    this.quotas = quotas;
    picture = cluster.picture;
  }

  /** Creates a pod for a story, or notes there why it is refused. */
  public Optional<Resident> create(Draft draft, Story story) {
    Resolution<Pod> verdict = through(STEPS, draft);
    if (verdict.answer().isEmpty()) {
      story.refuse(verdict.reasons().get(verdict.reasons().size() - 1));
      return Optional.empty();
    }
    verdict.reasons().forEach(story::doubt);
    Draft admitted = draft.with(verdict.answer().get());
    Optional<Reason> refusal = quotas.whyNot(admitted, story);
    if (refusal.isPresent()) {
      story.refuse(refusal.get());
      return Optional.empty();
    }
    Resident pod = cluster.submit(admitted, story);
    quotas.charge(pod);
    return Optional.of(pod);
  }

  private Resolution<Pod> through(List<Step> steps, Draft draft) {
    Resolution<Pod> verdict = Resolution.of(draft.pod());
    for (Step step : steps) {
      Resolution<Pod> next = verdict.then(pod -> step.apply(this, draft.with(pod)));
      verdict =
          (next.answer().isEmpty() && cluster.chance.waives(Chance.Waiver.EVERYTHING))
              ? verdict
              : next;
    }
    return verdict;
  }

  private Resolution<Pod> defaults(Draft draft) {
    return draft.admitted()
        ? through(DEFAULTS, draft)
        : defaultedTemplates.computeIfAbsent(draft.pod(), first -> through(DEFAULTS, draft));
  }

  /** Returns a copy of a pod with the resources that it would be given, and creates nothing. */
  public Pod sized(Draft draft) {
    Pod fresh = draft.pod().withShape(draft.pod().shape().started());
    Pod defaulted = limitRangeDefaults(draft.with(fresh)).answer().orElse(fresh);
    return ofPlugins(draft.with(defaulted)).answer().orElse(defaulted);
  }

  /** A copy of a pod that was admitted once is taken to pass what cannot be read. */
  private Resolution<Pod> unread(Draft draft, String what) {
    if (draft.admitted()) {
      return Resolution.of(draft.pod());
    }
    Reason doubt = ForecastCode.ADMISSION_UNKNOWN.because(what + " could not be read");
    return (cluster.chance.hopes(doubt) ? Resolution.of(draft.pod()) : Resolution.<Pod>pass())
        .withReasons(List.of(doubt));
  }

  private Resolution<Pod> limitRangeDefaults(Draft draft) {
    Pod pod = draft.pod();
    return picture
        .limitRangesOf(pod.namespace())
        .map(ranges -> Resolution.of(pod.withShape(ranges.withDefaults(pod.shape()))))
        .orElseGet(() -> unread(draft, "the LimitRanges"));
  }

  private Resolution<Pod> priority(Draft draft) {
    Pod pod = draft.pod();
    String name = pod.constraints().get("priorityClassName").text();
    if (draft.admitted() && name.isEmpty()) {
      return Resolution.of(pod);
    }
    if (SYSTEM_PRIORITIES.containsKey(name)) {
      return Resolution.of(
          draft.admitted() ? pod : pod.patched(Map.of("priority", SYSTEM_PRIORITIES.get(name))));
    }
    Optional<Optional<Map<String, Object>>> found =
        picture.read(List.of("PriorityClass", name), () -> priorityPatch(name));
    if (found.isPresent() && found.get().isPresent()) {
      return Resolution.of(draft.admitted() ? pod : pod.patched(found.get().get()));
    }
    return found.isPresent() && picture.isExhaustive() && !name.isEmpty()
        ? missing("PriorityClass " + name)
        : Resolution.of(pod);
  }

  /** Takes the empty name for the default class, of which the lowest counts. */
  private Optional<Map<String, Object>> priorityPatch(String name) {
    return picture.lister(PRIORITY_CLASS, PRIORITY_FIELDS).all().stream()
        .filter(
            one -> name.isEmpty() ? one.field("globalDefault").isTrue() : one.name().equals(name))
        .min(comparingLong(one -> one.field("value").integer().orElse(0)))
        .map(
            one ->
                Map.of(
                    "priorityClassName", one.name(),
                    "priority", one.field("value").integer().orElse(0),
                    "preemptionPolicy",
                        one.field("preemptionPolicy").scalar().orElse("PreemptLowerPriority")));
  }

  private static Resolution<Pod> missing(String what) {
    return Resolution.none(
        ForecastCode.POD_REFUSED.because(
            what + " does not exist, so the API server refuses the pod"));
  }

  private Resolution<Pod> defaultTolerations(Draft draft) {
    Pod pod = draft.pod();
    return Resolution.of(
        draft.admitted()
            ? pod
            : pod.tolerating(
                Stream.of(Taint.NOT_READY.key(), Taint.UNREACHABLE.key())
                    .filter(
                        key ->
                            !pod.constraints().tolerations().cover(new Taint(key, "", "NoExecute")))
                    .map(
                        key ->
                            Map.of(
                                "key",
                                key,
                                "operator",
                                "Exists",
                                "effect",
                                "NoExecute",
                                "tolerationSeconds",
                                300))
                    .toList()));
  }

  private Resolution<Pod> runtimeClass(Draft draft) {
    Pod pod = draft.pod();
    String name = pod.constraints().get("runtimeClassName").text();
    if (name.isEmpty()) {
      return Resolution.of(pod);
    }
    Optional<Optional<KubeObject>> found =
        picture.read(
            List.of("RuntimeClass", name),
            () -> picture.lister(RUNTIME_CLASS, RUNTIME_FIELDS).get("", name));
    if (found.isEmpty() || found.get().isEmpty()) {
      return found.isPresent() && picture.isExhaustive()
          ? missing("RuntimeClass " + name)
          : unread(draft, "RuntimeClass " + name);
    }
    KubeObject runtime = found.get().get();
    Map<String, String> selector = runtime.field("scheduling.nodeSelector").textMembers();
    if (!Maps.difference(selector, pod.constraints().get("nodeSelector").textMembers())
        .entriesDiffering()
        .isEmpty()) {
      return Resolution.none(
          ForecastCode.POD_REFUSED.because(
              "its nodeSelector contradicts that of RuntimeClass " + name));
    }
    PodShape shape = pod.shape();
    return Resolution.of(
        pod.patched(Map.of("nodeSelector", selector))
            .tolerating(
                runtime.field("scheduling.tolerations").elements().stream()
                    .flatMap(one -> one.json().stream())
                    .toList())
            .withShape(
                new PodShape(
                    shape.containers(),
                    shape.initContainers(),
                    shape.podLevel(),
                    ResourceLists.readStored(runtime.field("overhead.podFixed")))));
  }

  private Resolution<Pod> ofPlugins(Draft draft) {
    Resolution<Pod> verdict = Resolution.of(draft.pod());
    for (SimulationRule rule : picture.rules) {
      verdict =
          verdict.then(
              pod -> {
                Resolution<Map<String, Requirements>> changes =
                    rule.admit(picture.candidate(draft.with(pod)));
                changes.reasons().stream().filter(Reason::isFailure).forEach(picture::addGap);
                return changes.isPass()
                    ? Resolution.of(pod)
                    : changes.map(
                        amounts ->
                            amounts.isEmpty()
                                ? pod
                                : pod.withShape(pod.shape().with(amounts).started()));
              });
    }
    return verdict;
  }

  private Resolution<Pod> validation(Draft draft) {
    return whyInvalid(draft.pod())
        .<Resolution<Pod>>map(Resolution::none)
        .orElse(Resolution.of(draft.pod()));
  }

  /** Returns why the API server would refuse a pod's resources, whatever the quota. */
  public Optional<Reason> whyInvalid(Pod pod) {
    for (PodShape.Container container : pod.shape().allContainers()) {
      for (Map.Entry<String, Quantity> limit : container.spec().limits().entrySet()) {
        Quantity request = ResourceLists.amount(container.spec().requests(), limit.getKey());
        if (request.compareTo(limit.getValue()) > 0) {
          return Optional.of(
              ForecastCode.POD_REFUSED.because(
                  "container %s would request %s of %s, which is above the limit of %s that it has or is given"
                      .formatted(container.name(), request, limit.getKey(), limit.getValue())));
        }
      }
    }
    return picture
        .limitRangesOf(pod.namespace())
        .flatMap(ranges -> ranges.violations("the pod", pod.shape()).stream().findFirst())
        .map(ForecastCode.LIMIT_RANGE_VIOLATED::because);
  }
}
