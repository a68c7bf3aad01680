package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Puts new pods to the quotas of their namespace. If those cannot be read, it says so instead. */
final class Quotas {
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
    Quota.Change change = new Quota.Change(List.of(pod.modelsCharge()), List.of(pod), 0);
    return check(
        pod,
        quota ->
            (isCountedIn(quota, pod) ? quota : quota.recounted(change.gone())).breaches(change));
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
          return (counted ? quota : recount(quota))
              .breaches(new Quota.Change(gone, replacements, missing));
        });
  }

  /** Judges a workload that has no pods yet. */
  List<Reason> ofTemplate(NewPod pod, long replicas) {
    return check(
        pod,
        quota ->
            recount(quota)
                .breaches(new Quota.Change(List.of(), List.of(pod), Math.max(0, replicas - 1))));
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
    return PodResources.isFinished(pod) ? Optional.empty() : Optional.of(Quota.Charge.of(pod));
  }

  void findMalformed(Findings findings) {
    Code.QUOTAS_UNKNOWN
        .ifUnreadable("each ResourceQuota", quotas::all)
        .answer()
        .orElse(List.of())
        .forEach(quota -> findings.check(quota, () -> Quota.of(quota)));
  }
}
