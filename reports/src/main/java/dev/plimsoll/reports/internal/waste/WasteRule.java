package dev.plimsoll.reports.internal.waste;

import static java.util.Comparator.comparingLong;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The built-in rules. Each is a pure function of the inventory, and errs towards keeping an object.
 */
enum WasteRule {
  HELM_HISTORY(
      "HelmHistory",
      "Records of Helm releases, beyond the newest that are kept",
      "Upgrade with `helm upgrade --history-max N`, or set HELM_MAX_HISTORY; with Flux, set"
          + " spec.maxHistory.") {
    @Override
    Stream<StoredObject> find(Inventory inventory, int keep) {
      return beyondNewest(
          inventory,
          keep,
          record -> record.release().map(release -> List.of(record.place(), release)));
    }
  },

  OLD_REPLICA_SETS(
      "OldReplicaSets",
      "Empty ReplicaSets, beyond the newest that are kept of each Deployment",
      "Lower spec.revisionHistoryLimit on their Deployments.") {
    @Override
    Stream<StoredObject> find(Inventory inventory, int keep) {
      Function<StoredObject, Optional<?>> deployment =
          set ->
              set.controller()
                  .filter(
                      owner ->
                          set.is(StoredObject.REPLICA_SETS)
                              && isKind(owner, Kinds.DEPLOYMENT)
                              && inventory.exists(owner))
                  .map(ObjectRef::uid);
      return beyondNewest(inventory, keep, deployment).filter(set -> !isCurrent(set, inventory));
    }

    private boolean isCurrent(StoredObject set, Inventory inventory) {
      return set.revision() > 0
          && set.controller()
              .flatMap(inventory::find)
              .filter(owner -> owner.revision() == set.revision())
              .isPresent();
    }
  },

  FINISHED_PODS(
      "FinishedPods",
      "Pods that have succeeded or failed",
      "Set ttlSecondsAfterFinished on their Jobs, or lower kube-controller-manager's"
          + " --terminated-pod-gc-threshold.") {
    @Override
    Stream<StoredObject> find(Inventory inventory, int keep) {
      return inventory.objects().stream()
          .filter(
              pod ->
                  pod.is(StoredObject.PODS)
                      && pod.idle()
                      && pod.controller().map(owner -> isDoneWith(owner, inventory)).orElse(true));
    }

    /**
     * A Job that is still running counts its pods, and an operator might run a missing pod again.
     */
    private boolean isDoneWith(ObjectRef owner, Inventory inventory) {
      return isKind(owner, Kinds.JOB)
          ? inventory.find(owner).filter(StoredObject::idle).isPresent()
          : Stream.of(Kinds.REPLICA_SET, Kinds.REPLICATION_CONTROLLER, Kinds.DAEMON_SET)
              .anyMatch(kind -> isKind(owner, kind));
    }
  },

  FINISHED_JOBS(
      "FinishedJobs",
      "Jobs that have completed or failed",
      "Set spec.ttlSecondsAfterFinished on the Jobs, or lower their CronJob's"
          + " successfulJobsHistoryLimit and failedJobsHistoryLimit.") {
    @Override
    Stream<StoredObject> find(Inventory inventory, int keep) {
      // An operator other than the CronJob controller might run a Job again once it is gone.
      return inventory.objects().stream()
          .filter(
              job ->
                  job.is(StoredObject.JOBS)
                      && job.idle()
                      && job.controller().map(owner -> isKind(owner, Kinds.CRON_JOB)).orElse(true));
    }
  },

  ORPHANS(
      "Orphans",
      "Objects whose owners are all gone",
      "Check kube-controller-manager's garbage collector, which stalls while an aggregated API or a"
          + " conversion webhook is down.") {
    @Override
    Stream<StoredObject> find(Inventory inventory, int keep) {
      return inventory.objects().stream()
          .filter(inventory::isOrphan)
          .filter(orphan -> !HOLDS_MORE.contains(orphan.place().resource()));
    }
  };

  /** Deleting one of these takes data or other objects with it, which no reference shows. */
  private static final Set<String> HOLDS_MORE =
      Set.of(
          "namespaces",
          "nodes",
          "persistentvolumes",
          "persistentvolumeclaims",
          "customresourcedefinitions.apiextensions.k8s.io");

  @SuppressWarnings("ImmutableEnumChecker") // A reason is a record of strings.
  final Reason reason;

  WasteRule(String code, String message, String fix) {
    reason = new Reason(code, message, fix);
  }

  abstract Stream<StoredObject> find(Inventory inventory, int keep);

  private static boolean isKind(ObjectRef ref, ResourceKind kind) {
    return ref.resourceKind().anyVersion().equals(kind);
  }

  /** Returns the idle objects of each history, after its newest few. */
  private static Stream<StoredObject> beyondNewest(
      Inventory inventory, int keep, Function<StoredObject, Optional<?>> historyOf) {
    Map<Object, List<StoredObject>> histories = new HashMap<>();
    for (StoredObject object : inventory.objects()) {
      historyOf
          .apply(object)
          .ifPresent(
              history ->
                  histories.computeIfAbsent(history, first -> new ArrayList<>()).add(object));
    }
    Comparator<StoredObject> newestFirst =
        comparingLong(StoredObject::revision)
            .thenComparing(StoredObject::created)
            .thenComparing(StoredObject::name)
            .reversed();
    return histories.values().stream()
        .flatMap(history -> history.stream().sorted(newestFirst).skip(keep))
        .filter(StoredObject::idle);
  }
}
