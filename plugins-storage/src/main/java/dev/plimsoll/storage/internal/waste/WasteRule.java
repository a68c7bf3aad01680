package dev.plimsoll.storage.internal.waste;

import static java.util.Comparator.comparingLong;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The built-in rules. Each is a pure function of the inventory, and names what looks like waste.
 * {@link Cleanup} decides what of that may be deleted.
 */
enum WasteRule {
  HELM_HISTORY(
      "HelmHistory",
      "Records of Helm releases, beyond the newest that are kept",
      "Upgrade with `helm upgrade --history-max N`, or set HELM_MAX_HISTORY; with Flux, set"
          + " spec.maxHistory.") {
    @Override
    Stream<InventoryItem> find(Inventory inventory, int keep) {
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
    Stream<InventoryItem> find(Inventory inventory, int keep) {
      Function<InventoryItem, Optional<?>> deployment =
          set ->
              set.controller()
                  .filter(
                      owner ->
                          set.is(InventoryItem.REPLICA_SETS)
                              && owner.resourceKind().anyVersion().equals(Kinds.DEPLOYMENT)
                              && inventory.find(owner).isPresent())
                  .map(ObjectRef::uid);
      return beyondNewest(inventory, keep, deployment).filter(set -> !isCurrent(set, inventory));
    }

    private boolean isCurrent(InventoryItem set, Inventory inventory) {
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
    Stream<InventoryItem> find(Inventory inventory, int keep) {
      return finished(inventory, InventoryItem.PODS);
    }
  },

  FINISHED_JOBS(
      "FinishedJobs",
      "Jobs that have completed or failed",
      "Set spec.ttlSecondsAfterFinished on the Jobs, or lower their CronJob's"
          + " successfulJobsHistoryLimit and failedJobsHistoryLimit.") {
    @Override
    Stream<InventoryItem> find(Inventory inventory, int keep) {
      return finished(inventory, InventoryItem.JOBS);
    }
  },

  ORPHANS(
      "Orphans",
      "Objects whose owners are all gone",
      "Check kube-controller-manager's garbage collector, which stalls while an aggregated API or a"
          + " conversion webhook is down.") {
    @Override
    Stream<InventoryItem> find(Inventory inventory, int keep) {
      return inventory.objects().stream()
          .filter(inventory::seemsOrphaned)
          .filter(orphan -> !inventory.isUnsettled(orphan));
    }
  };

  @SuppressWarnings("ImmutableEnumChecker") // A reason is a record of strings.
  final Reason reason;

  WasteRule(String code, String message, String fix) {
    reason = new Reason(code, message, fix);
  }

  abstract Stream<InventoryItem> find(Inventory inventory, int keep);

  private static Stream<InventoryItem> finished(Inventory inventory, String resource) {
    return inventory.objects().stream()
        .filter(object -> object.is(resource) && object.idle() && !inventory.seemsOrphaned(object));
  }

  /** Returns the idle objects of each history, after its newest few. */
  private static Stream<InventoryItem> beyondNewest(
      Inventory inventory, int keep, Function<InventoryItem, Optional<?>> historyOf) {
    Map<Object, List<InventoryItem>> histories = new HashMap<>();
    for (InventoryItem object : inventory.objects()) {
      historyOf
          .apply(object)
          .ifPresent(
              history ->
                  histories.computeIfAbsent(history, first -> new ArrayList<>()).add(object));
    }
    Comparator<InventoryItem> newestFirst =
        comparingLong(InventoryItem::revision)
            .thenComparing(InventoryItem::since)
            .thenComparing(InventoryItem::name)
            .reversed();
    return histories.values().stream()
        .flatMap(history -> history.stream().sorted(newestFirst).skip(keep))
        .filter(InventoryItem::idle);
  }
}
