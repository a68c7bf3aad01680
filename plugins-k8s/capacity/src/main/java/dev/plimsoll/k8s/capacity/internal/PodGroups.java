package dev.plimsoll.k8s.capacity.internal;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.resolver.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the group of each pod. Not thread-safe. */
final class PodGroups {
  private final Grouping grouping;
  private final ReportContext context;
  private final Lister pods;
  private final Lister namespaces;
  private final Map<List<Owner>, Optional<String>> byOwners = new HashMap<>();
  private final Map<String, Optional<String>> byNamespace = new HashMap<>();
  private final Map<String, ObjectRef> workloads = new HashMap<>();

  private PodGroups(Grouping grouping, ReportContext context) {
    this.grouping = grouping;
    this.context = context;
    pods = context.listers().lister(Kinds.POD, Projection.NONE);
    namespaces = context.listers().lister(Kinds.NAMESPACE, Projection.NONE);
  }

  /** Starts to list what the grouping is likely to need, so that it loads alongside the pods. */
  static PodGroups start(Grouping grouping, ReportContext context) {
    PodGroups groups = new PodGroups(grouping, context);
    if (grouping.kind() == Grouping.Kind.WORKLOAD) {
      context.listers().lister(Kinds.REPLICA_SET, Projection.NONE).start();
      context.listers().lister(Kinds.DEPLOYMENT, Projection.NONE).start();
    } else if (grouping.kind() == Grouping.Kind.POD_LABEL) {
      groups.namespaces.start();
    }
    return groups;
  }

  Optional<String> nameOf(ObjectRef ref) {
    if (grouping.kind() == Grouping.Kind.NAMESPACE) {
      return Optional.of(ref.namespace());
    }
    Optional<KubeObject> pod = pods.get(ref.namespace(), ref.name());
    if (grouping.kind() == Grouping.Kind.WORKLOAD) {
      return pod.filter(found -> !found.owners().isEmpty())
          .flatMap(found -> byOwners.computeIfAbsent(found.owners(), first -> topmostOwner(found)))
          .or(() -> Optional.of(named(ref)));
    }
    return pod.flatMap(found -> grouping.nameIn(found.labels()))
        .or(() -> byNamespace.computeIfAbsent(ref.namespace(), this::labelOfNamespace));
  }

  /** Returns the workload that each group so far is named after. */
  Map<String, ObjectRef> workloads() {
    return Map.copyOf(workloads);
  }

  /** An owner that cannot be found still stands for its pods. A static pod's node does not. */
  private Optional<String> topmostOwner(KubeObject pod) {
    ObjectRef direct = pod.controller().orElse(pod.owners().get(0).ref());
    if (direct.resourceKind().anyVersion().equals(Kinds.NODE)) {
      return Optional.empty();
    }
    List<ObjectRef> chain = context.resolve(new OwnersOf(pod.ref())).answer().orElse(List.of());
    return Optional.of(named(chain.isEmpty() ? direct : chain.get(chain.size() - 1)));
  }

  private String named(ObjectRef workload) {
    String name =
        (workload.namespace().isEmpty() ? "" : workload.namespace() + "/")
            + workload.kind()
            + "/"
            + workload.name();
    workloads.putIfAbsent(name, workload);
    return name;
  }

  private Optional<String> labelOfNamespace(String name) {
    try {
      return namespaces.get("", name).flatMap(found -> grouping.nameIn(found.labels()));
    } catch (PlimsollException e) {
      context.incomplete(Reason.of(e));
      return Optional.empty();
    }
  }
}
