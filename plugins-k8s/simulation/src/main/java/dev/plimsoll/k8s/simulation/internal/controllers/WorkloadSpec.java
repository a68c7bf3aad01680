package dev.plimsoll.k8s.simulation.internal.controllers;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.Applied;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A workload of one of Kubernetes' own kinds.
 *
 * @param released whether a manifest that lies over the cluster gives it
 */
public record WorkloadSpec(KubeObject object, boolean released) {
  private static final Projection WHOLE =
      Projection.of("spec", "status.updateRevision", "status.failed", Applied.FIELD);

  /** There are many of these kinds, and a replacement is copied from the pod that it replaces. */
  private static final Projection BRIEF =
      Projection.of(
          "spec.replicas",
          "spec.template.spec.nodeName",
          "spec.backoffLimit",
          "spec.backoffLimitPerIndex",
          "spec.podFailurePolicy",
          "status.failed");

  private static final List<ResourceKind> KINDS =
      List.of(
          Kinds.DAEMON_SET,
          Kinds.STATEFUL_SET,
          Kinds.DEPLOYMENT,
          Kinds.REPLICA_SET,
          Kinds.REPLICATION_CONTROLLER,
          Kinds.JOB);

  /** Declares what is read of these kinds, so that none is listed twice. */
  public static void declare(Listers listers) {
    KINDS.forEach(kind -> listers.lister(kind, fieldsOf(kind)));
  }

  private static Projection fieldsOf(ResourceKind kind) {
    return kind.equals(Kinds.STATEFUL_SET) || kind.equals(Kinds.DAEMON_SET) ? WHOLE : BRIEF;
  }

  /** Returns the workloads of the manifests. One that has an owner is that owner's business. */
  public static List<WorkloadSpec> released(Listers listers) {
    return KINDS.stream()
        .flatMap(kind -> listers.overlaid(kind, WHOLE).stream())
        .filter(object -> object.origin().isPresent() && object.controller().isEmpty())
        .map(object -> new WorkloadSpec(object, true))
        .filter(workload -> workload.checked(() -> workload.template().get("spec").isPresent()))
        // A Job's template cannot be changed, so applying one that exists starts nothing.
        .filter(workload -> !workload.is(Kinds.JOB) || workload.applied().isEmpty())
        .toList();
  }

  /** Returns a pod's controller, if it is of one of these kinds and can be read. */
  public static Optional<WorkloadSpec> of(ObjectRef controller, Picture picture) {
    ResourceKind kind = controller.resourceKind().anyVersion();
    if (!KINDS.contains(kind)) {
      return Optional.empty();
    }
    return picture
        .read(List.of(controller), () -> picture.lister(kind, fieldsOf(kind)).get(controller))
        .flatMap(found -> found.map(object -> new WorkloadSpec(object, false)));
  }

  static List<WorkloadSpec> daemonSets(Picture picture) {
    return picture
        .read(List.of("DaemonSets"), () -> picture.lister(Kinds.DAEMON_SET, WHOLE).all())
        .orElse(List.of())
        .stream()
        .map(object -> new WorkloadSpec(object, false))
        .toList();
  }

  /** Runs code that reads it, and says where it is if a field turns out to be malformed. */
  public <T> T checked(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (MalformedException e) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_INPUT,
          Reason.malformed(object, e.getMessage()).message(),
          e);
    }
  }

  public boolean is(ResourceKind kind) {
    return object.ref().resourceKind().anyVersion().equals(kind);
  }

  Value spec(String path) {
    return object.field("spec." + path);
  }

  Value template() {
    return spec("template");
  }

  public String nodeName() {
    return spec("template.spec.nodeName").scalar().orElse("");
  }

  /** Returns what its manifest changes, unless it is new. */
  Optional<Applied> applied() {
    return Applied.of(object);
  }

  boolean rollsOut() {
    return released && applied().filter(Applied::rollsOut).isPresent();
  }

  /** Returns how many pods it wants at once. A DaemonSet's count goes by the nodes. */
  public long replicas() {
    if (!is(Kinds.JOB)) {
      return Math.max(0, spec("replicas").integer().orElse(1));
    }
    return spec("suspend").isTrue()
        ? 0
        : Math.max(
            0,
            Math.min(
                spec("parallelism").integer().orElse(1),
                spec("completions").integer().orElse(Long.MAX_VALUE)));
  }
}
