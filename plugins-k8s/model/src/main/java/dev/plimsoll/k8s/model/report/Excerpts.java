package dev.plimsoll.k8s.model.report;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.resolver.Reason;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a report says when its objects come from files, which hold only what somebody put in them.
 * An answer is marked incomplete only where the files themselves show that something is missing.
 * For a whole cluster these methods do nothing.
 */
public record Excerpts(ReportContext context) {
  private static final int MOST_NAMED = 5;

  /** The kinds whose status counts pods that exist, with that count's field. */
  private static final Map<ResourceKind, String> POD_COUNTS =
      Map.of(
          Kinds.REPLICA_SET, "status.replicas",
          Kinds.REPLICATION_CONTROLLER, "status.replicas",
          Kinds.STATEFUL_SET, "status.replicas",
          Kinds.DAEMON_SET, "status.currentNumberScheduled");

  /** Adds to a result that sums over all pods which namespaces those come from. */
  public Result withPodNamespaces(Result result) {
    if (context.listers().coverage().isExhaustive()) {
      return result;
    }
    Set<String> present = new TreeSet<>();
    all(Kinds.POD).forEach(pod -> present.add(pod.namespace()));
    Set<String> absent = namespacesWithRunningWorkloads();
    absent.removeAll(present);
    if (!absent.isEmpty()) {
      incomplete("the files have workloads with pods in " + name(absent) + ", but no pods there");
    }
    return present.isEmpty()
        ? result.withWarning("the files have no pods, so every node looks empty")
        : result.withWarning("only the files' pods are counted, which are in " + name(present));
  }

  private Set<String> namespacesWithRunningWorkloads() {
    Set<String> namespaces = new TreeSet<>();
    POD_COUNTS.forEach(
        (kind, field) -> {
          for (KubeObject workload : context.listers().lister(kind, Projection.of(field)).all()) {
            if (workload.field("status").json().orElse(null) instanceof Map
                && workload.field(field).json().orElse(null) instanceof Number pods
                && pods.longValue() > 0) {
              namespaces.add(workload.namespace());
            }
          }
        });
    return namespaces;
  }

  /** Marks the result incomplete if a chain of owners ends at a kind that the files lack. */
  public void checkOwners(List<ObjectRef> objects) {
    if (context.listers().coverage().isExhaustive()) {
      return;
    }
    Set<ResourceKind> missing = new LinkedHashSet<>();
    for (ObjectRef object : objects) {
      List<ObjectRef> owners = context.resolve(new OwnersOf(object)).answer().orElse(List.of());
      missingOwner(object, owners).ifPresent(owner -> missing.add(owner.resourceKind()));
    }
    for (ResourceKind kind : missing) {
      if (all(kind).isEmpty()) {
        incomplete("an owner is of kind " + kind.kind() + ", of which the files have none");
      }
    }
  }

  /** Returns the owner that the top of a chain names but that was not found, for any source. */
  public Optional<ObjectRef> missingOwner(ObjectRef object, List<ObjectRef> owners) {
    ObjectRef top = owners.isEmpty() ? object : owners.get(owners.size() - 1);
    return lister(top.resourceKind())
        .get(top)
        .flatMap(
            found ->
                found.controller().or(() -> found.owners().stream().map(Owner::ref).findFirst()));
  }

  /** Says whether these are files without a single object of any of these kinds. */
  public boolean lacks(ResourceKind... kinds) {
    return !context.listers().coverage().isExhaustive()
        && Stream.of(kinds).allMatch(kind -> all(kind).isEmpty());
  }

  private List<KubeObject> all(ResourceKind kind) {
    return lister(kind).all();
  }

  private Lister lister(ResourceKind kind) {
    return context.listers().lister(kind.anyVersion(), Projection.NONE);
  }

  private void incomplete(String why) {
    context.incomplete(new Reason(Reason.UNAVAILABLE, why, ""));
  }

  private static String name(Set<String> namespaces) {
    int more = namespaces.size() - MOST_NAMED;
    return (namespaces.size() == 1 ? "namespace " : "namespaces ")
        + namespaces.stream().limit(MOST_NAMED).collect(joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
