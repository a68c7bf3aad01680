package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.report.ResourceUnit.legible;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.Quota;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Puts new pods to the quotas of their namespace. If those cannot be read, it says so instead. */
final class Quotas {
  /** Some pods giving way to others: one of each, and more new ones for the missing replicas. */
  private record Change(List<Quota.Charge> gone, List<NewPod> made, long moreLikeTheFirst) {}

  private final Lister quotas;
  private final Lister pods;
  private final Listers listers;

  Quotas(Listers listers, Lister pods) {
    this.listers = listers;
    this.pods = pods;
    quotas = listers.lister(Quota.KIND, Quota.FIELDS);
  }

  /** Judges the replacement of one pod, while all others stay as they are. */
  List<Reason> ofOne(NewPod pod) {
    Change change = new Change(List.of(pod.modelsCharge()), List.of(pod), 0);
    return check(
        pod,
        quota ->
            breaches(isCountedIn(quota, pod) ? quota : quota.recounted(change.gone()), change));
  }

  /** Judges a workload once all its pods have been replaced, and its missing replicas made. */
  List<Reason> ofAll(List<NewPod> replacements, long replicas) {
    NewPod first = replacements.get(0);
    List<Quota.Charge> gone = replacements.stream().map(NewPod::modelsCharge).toList();
    return check(
        first,
        quota -> {
          boolean counted = isCountedIn(quota, first);
          // A status in a dump may count replicas that were left out of the dump.
          long missing =
              counted && !listers.coverage().isExhaustive()
                  ? 0
                  : Math.max(0, replicas - gone.size());
          return breaches(
              counted ? quota : recount(quota), new Change(gone, replacements, missing));
        });
  }

  /** Judges a workload that has no pods yet. */
  List<Reason> ofTemplate(NewPod pod, long replicas) {
    return check(
        pod,
        quota ->
            breaches(
                recount(quota), new Change(List.of(), List.of(pod), Math.max(0, replicas - 1))));
  }

  private List<Reason> check(NewPod pod, Function<Quota, List<Reason>> breaches) {
    if (pod.sized().isEmpty()) {
      return List.of();
    }
    Resolution<List<KubeObject>> read =
        Code.QUOTAS_UNKNOWN.ifUnreadable(
            "whether new pods stay within their ResourceQuotas",
            () -> quotas.inNamespace(pod.model().namespace()));
    List<Reason> reasons = new ArrayList<>(read.reasons());
    for (KubeObject object : read.answer().orElse(List.of())) {
      Lenient.read(object, Quota::of).answer().map(breaches).ifPresent(reasons::addAll);
    }
    return reasons;
  }

  /** A cluster's quota has not counted the pods of files that lie over it. */
  private static boolean isCountedIn(Quota quota, NewPod pod) {
    return !quota.used().isEmpty() && quota.object().source().equals(pod.model().source());
  }

  private Quota recount(Quota quota) {
    return quota.recounted(
        pods.inNamespace(quota.object().namespace()).stream()
            .flatMap(
                pod ->
                    Lenient.read(pod, Quotas::chargeIfUnfinished)
                        .answer()
                        .flatMap(charge -> charge)
                        .stream())
            .toList());
  }

  private static Optional<Quota.Charge> chargeIfUnfinished(KubeObject pod) {
    return PodResources.isFinished(pod)
        ? Optional.empty()
        : Optional.of(Quota.Charge.of(pod.field("spec"), PodShape.of(pod)));
  }

  void findMalformed(Findings findings) {
    Code.QUOTAS_UNKNOWN
        .ifUnreadable("each ResourceQuota", quotas::all)
        .answer()
        .orElse(List.of())
        .forEach(quota -> findings.check(quota, () -> Quota.of(quota)));
  }

  /** A change that does not add to a resource is admitted even if the quota is over already. */
  private static List<Reason> breaches(Quota quota, Change change) {
    List<Reason> reasons = new ArrayList<>();
    List<Quota.Charge> made = change.made.stream().map(NewPod::charge).toList();
    NewPod first = change.made.get(0);
    long count = made.size() + change.moreLikeTheFirst;
    quota
        .hard()
        .forEach(
            (key, most) -> {
              Quantity each = quota.total(made.subList(0, 1), key);
              Quantity wanted =
                  quota
                      .total(made, key)
                      .plus(
                          each.withAmount(
                              each.amount().multiply(BigDecimal.valueOf(change.moreLikeTheFirst))));
              Quantity freed = quota.total(change.gone, key);
              Quantity after =
                  ResourceLists.amount(quota.used(), key)
                      .minus(freed)
                      .max(Quantity.ZERO)
                      .plus(wanted);
              if (first.sized().contains(Quota.resourceOf(key))
                  && wanted.compareTo(freed) > 0
                  && after.compareTo(most) > 0) {
                reasons.add(
                    Code.QUOTA_EXCEEDED.because(
                        "%d new %s of %s would take %s to %s, above the %s that %s allows, so the API server refuses %s"
                            .formatted(
                                count,
                                count == 1 ? "pod" : "pods",
                                first.owner(),
                                key,
                                legible(key.replaceFirst("^(requests|limits)\\.", ""), after),
                                most,
                                quota.object().ref(),
                                count == 1 ? "it" : "one or more"),
                        "Raise the quota, or lower the VPA's minAllowed and maxAllowed."));
              }
            });
    return reasons;
  }
}
