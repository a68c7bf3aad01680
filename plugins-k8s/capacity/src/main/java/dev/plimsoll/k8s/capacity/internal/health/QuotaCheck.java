package dev.plimsoll.k8s.capacity.internal.health;

import static dev.plimsoll.api.k8s.Check.Finding.QUOTA_EXCEEDED;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.Applied;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.Quota;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.k8s.model.health.LivePods;
import dev.plimsoll.k8s.model.health.PodStanding;
import dev.plimsoll.k8s.model.health.RolloutStatus;
import dev.plimsoll.k8s.model.health.StatusCondition;
import dev.plimsoll.k8s.model.report.Review;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the workloads that lack pods now because a quota refuses them. */
public final class QuotaCheck implements Function<HealthOf, List<Check>> {
  /** What is read of the workloads whose status does not tell of a refusal. */
  private static final Projection TEMPLATE =
      Projection.of("spec.template.spec", "spec.podManagementPolicy");

  private static final Projection JOB =
      StatusCondition.FIELDS
          .and(Review.FIELDS)
          .and(
              Projection.of(
                  "spec.suspend",
                  "spec.parallelism",
                  "status.startTime",
                  "status.active",
                  "status.succeeded",
                  "status.failed"))
          .and(
              Stream.of(
                      "containers.name",
                      "containers.resources",
                      "initContainers.name",
                      "initContainers.resources",
                      "initContainers.restartPolicy",
                      "resources",
                      "overhead",
                      "activeDeadlineSeconds",
                      "priorityClassName")
                  .map(field -> Projection.of("spec.template.spec." + field))
                  .reduce(Projection.NONE, Projection::and));

  /** The API server names the quota, and what the pod asked of each bound that it would pass. */
  private static final Pattern REFUSAL =
      Pattern.compile("exceeded quota: ([^,]+), requested: (\\S+), used: ");

  /** One bound that has no room for one more pod. */
  private record Excess(Quota quota, String key, Quantity cost) {
    Quantity hard() {
      return ResourceLists.amount(quota.hard(), key);
    }

    Quantity used() {
      return ResourceLists.amount(quota.used(), key);
    }

    boolean holds() {
      return quota.hard().containsKey(key)
          && cost.signum() > 0
          && used().plus(cost).compareTo(hard()) > 0;
    }

    Quantity with(long pods) {
      return hard()
          .withAmount(used().amount().add(cost.amount().multiply(BigDecimal.valueOf(pods))));
    }
  }

  private final Lister quotas;
  private final Lister limitRanges;
  private final Lister jobs;
  private final List<Lister> workloads;
  private final Supplier<LivePods> livePods;

  public QuotaCheck(ResolverContext context) {
    Listers listers = context.listers();
    quotas = listers.lister(Quota.KIND, Quota.FIELDS.and(Review.FIELDS));
    limitRanges = listers.lister(LimitRanges.KIND, LimitRanges.FIELDS);
    jobs = listers.lister(Kinds.JOB, JOB);
    Projection fields = RolloutStatus.FIELDS.and(Projection.of(Applied.FIELD));
    workloads =
        RolloutStatus.KINDS.stream()
            .map(
                kind ->
                    listers.lister(
                        kind, kind.equals(Kinds.DEPLOYMENT) ? fields : fields.and(TEMPLATE)))
            .toList();
    livePods = LivePods.declared(context, Projection.NONE);
  }

  @Override
  public List<Check> apply(HealthOf question) {
    Inspection inspection = new Inspection(question);
    LivePods pods = livePods.get();
    List<KubeObject> all = inspection.ifReadable(() -> inspection.chosen(quotas)).orElse(List.of());
    ListMultimap<String, Quota> byNamespace = ArrayListMultimap.create();
    inspection.each(all, quota -> byNamespace.put(quota.namespace(), Quota.of(quota)));
    List<Check.Finding> found = new ArrayList<>();
    for (Lister lister : workloads) {
      inspection.each(
          inspection.ifReadable(() -> inspection.chosen(lister)).orElse(List.of()),
          workload ->
              judge(new RolloutStatus(workload), byNamespace.get(workload.namespace()), pods)
                  .ifPresent(found::add));
    }
    for (String namespace : List.copyOf(byNamespace.keySet())) {
      inspection.each(
          inspection.ifReadable(() -> jobs.inNamespace(namespace)).orElse(List.of()),
          job -> judgeJob(job, byNamespace.get(namespace)).ifPresent(found::add));
    }
    found.forEach(inspection::add);
    byNamespace.values().forEach(quota -> overdrawn(quota, found).ifPresent(inspection::add));
    return inspection.checked("quota", all.size());
  }

  /** What a manifest's new template meets is for the forecast to say. */
  private Optional<Check.Finding> judge(RolloutStatus status, List<Quota> own, LivePods pods) {
    KubeObject workload = status.object();
    long missing = status.wanted() - status.made();
    if (!status.isLive() || Applied.of(workload).filter(Applied::rollsOut).isPresent()) {
      return Optional.empty();
    }
    if (!status.is(Kinds.DEPLOYMENT)) {
      return missing > 0 && !own.isEmpty() && isDueToMakeOne(status, pods)
          ? finding(workload, excessOf(workload, own), missing, lacks(status))
          : Optional.empty();
    }
    Optional<String> refusal = status.quotaRefusal();
    if (refusal.isEmpty() || (status.isRolling() && isMoving(status, pods))) {
      return Optional.empty();
    }
    String effect =
        status.isRolling()
            ? "its rollout is stuck with %,d of %s updated"
                .formatted(status.updated(), Inspection.count(status.wanted(), "pod"))
            : lacks(status);
    List<Excess> named = excessIn(refusal.get(), own);
    return named.isEmpty()
        ? Optional.of(
            error(
                workload,
                effect + ": " + refusal.get(),
                "Raise the quota, or give each container the requests and limits that it bounds.",
                missing))
        : finding(workload, named, missing, effect);
  }

  private static String lacks(RolloutStatus status) {
    return "it has only %,d of %s"
        .formatted(status.made(), Inspection.count(status.wanted(), "pod"));
  }

  /** A rollout that replaces pods one by one may be refused its surge, and finish all the same. */
  private static boolean isMoving(RolloutStatus status, LivePods pods) {
    return pods.of(status.object().ref()).stream()
        .anyMatch(
            pod ->
                pod.isStopping(pods.now()) || (status.updated() > 0 && pod.isStarting(pods.now())));
  }

  private static boolean isDueToMakeOne(RolloutStatus status, LivePods pods) {
    boolean ordered =
        status.is(Kinds.STATEFUL_SET)
            && !status.object().field("spec.podManagementPolicy").text().equals("Parallel");
    List<PodStanding> own = pods.of(status.object().ref());
    return own.size() < status.wanted()
        && own.stream().allMatch(pod -> !pod.isStopping(pods.now()) && (!ordered || pod.isReady()));
  }

  private Optional<Check.Finding> judgeJob(KubeObject job, List<Quota> own) {
    boolean neverRan =
        job.field("status.startTime").isPresent()
            && !job.field("spec.suspend").isTrue()
            && job.field("spec.parallelism").integer().orElse(1) > 0
            && job.field("status.conditions").elements().stream()
                .noneMatch(one -> new StatusCondition(one).isTrue())
            && Stream.of("active", "succeeded", "failed")
                .allMatch(count -> job.field("status." + count).integer().orElse(0) == 0);
    return neverRan ? finding(job, excessOf(job, own), 1, "it cannot start") : Optional.empty();
  }

  /** A refusal outlasts its cause, so what it names is held against the quota as that is now. */
  private static List<Excess> excessIn(String refusal, List<Quota> own) {
    Matcher parts = REFUSAL.matcher(refusal);
    List<Excess> named = new ArrayList<>();
    for (Quota quota : parts.find() ? own : List.<Quota>of()) {
      if (quota.object().name().equals(parts.group(1))) {
        try {
          Splitter.on(',')
              .withKeyValueSeparator('=')
              .split(parts.group(2))
              .forEach((key, amount) -> named.add(new Excess(quota, key, Quantity.parse(amount))));
        } catch (IllegalArgumentException otherWords) {
          return List.of();
        }
      }
    }
    return named;
  }

  private List<Excess> excessOf(KubeObject workload, List<Quota> own) {
    Value spec = workload.field("spec.template.spec");
    PodShape written = PodShape.ofTemplate(spec);
    Quota.Charge charge =
        Quota.Charge.of(
            spec,
            Review.ifReadable(
                    () ->
                        Optional.of(
                            LimitRanges.of(limitRanges.inNamespace(workload.namespace()))
                                .withDefaults(written)))
                .orElse(written));
    return own.stream()
        .flatMap(
            quota ->
                quota.hard().keySet().stream()
                    .sorted()
                    .map(key -> new Excess(quota, key, quota.cost(charge, key))))
        .toList();
  }

  private static Optional<Check.Finding> finding(
      KubeObject workload, List<Excess> bounds, long missing, String effect) {
    List<Excess> passed = bounds.stream().filter(Excess::holds).toList();
    String raises =
        String.join(
            ", and ",
            Lists.transform(
                passed,
                one ->
                    "%s of %s to %s"
                        .formatted(
                            one.key, one.quota.object().ref(), one.with(Math.max(1, missing)))));
    return passed.stream()
        .findFirst()
        .map(
            first ->
                error(
                    workload,
                    "%s: %s allows only %s of %s, of which %s is used, and a pod needs %s"
                        .formatted(
                            effect,
                            first.quota.object().ref(),
                            first.hard(),
                            first.key,
                            first.used(),
                            first.cost),
                    "Raise " + raises + ", or make room within it.",
                    missing));
  }

  private static Check.Finding error(
      KubeObject workload, String message, String fix, long missing) {
    return Check.Finding.of(Severity.ERROR, new Reason(QUOTA_EXCEEDED, message, fix), workload)
        .affecting(Math.max(1, missing))
        .shownBy(List.of("kubectl", "describe", "-n", workload.namespace(), "resourcequotas"));
  }

  /** A quota that was lowered ends no pod, but refuses the replacement of each that ends. */
  private static Optional<Check.Finding> overdrawn(Quota quota, List<Check.Finding> refused) {
    KubeObject object = quota.object();
    if (refused.stream().anyMatch(found -> found.object().namespace().equals(object.namespace()))) {
      return Optional.empty();
    }
    return quota.hard().keySet().stream()
        .sorted()
        .filter(key -> key.equals("pods") || ResourceLists.COMPUTE.contains(Quota.resourceOf(key)))
        .map(key -> new Excess(quota, key, Quantity.ZERO))
        .filter(bound -> bound.used().compareTo(bound.hard()) > 0)
        .findFirst()
        .map(
            bound ->
                Check.Finding.of(
                        Severity.WARNING,
                        new Reason(
                            QUOTA_EXCEEDED,
                            "it allows only %s of %s, and %s is used, so a pod that ends is not replaced"
                                .formatted(bound.hard(), bound.key, bound.used()),
                            "Raise %s to %s at least.".formatted(bound.key, bound.used())),
                        object)
                    .shownBy(Inspection.kubectl("describe", object.ref())));
  }
}
