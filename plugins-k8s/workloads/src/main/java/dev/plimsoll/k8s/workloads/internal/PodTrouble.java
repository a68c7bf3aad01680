package dev.plimsoll.k8s.workloads.internal;

import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.k8s.model.health.LivePods;
import dev.plimsoll.k8s.model.health.PodStanding;
import dev.plimsoll.k8s.model.health.StatusCondition;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Why a pod is not ready, where that is more than that it is starting. The kubelet's own messages
 * are never read, since they can hold a container's output or its environment.
 *
 * @param cause the same for all pods that have the same trouble
 * @param command what shows more
 */
record PodTrouble(PodStanding pod, Sort sort, String cause, String fix, List<String> command) {
  /** What says most about a workload comes first. */
  enum Sort {
    KILLED,
    CANNOT_START,
    CRASHING,
    NOT_READY,
    STRANDED,
    NO_NODE
  }

  private static final List<String> STATUSES =
      List.of("status.initContainerStatuses", "status.containerStatuses");

  static final Projection FIELDS =
      STATUSES.stream()
          .flatMap(
              list ->
                  Stream.of(
                          "name",
                          "ready",
                          "restartCount",
                          "state.waiting.reason",
                          "state.terminated.reason",
                          "state.terminated.exitCode",
                          "lastState.terminated.reason",
                          "lastState.terminated.exitCode")
                      .map(field -> Projection.of(list + "." + field)))
          .reduce(
              Projection.of(
                  "spec.containers.name",
                  "spec.containers.image",
                  "spec.containers.resources.limits.memory",
                  "spec.initContainers.name",
                  "spec.initContainers.image",
                  "spec.initContainers.resources.limits.memory"),
              Projection::and);

  private static final Set<String> NO_IMAGE =
      Set.of("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull");
  private static final Set<String> NO_CONTAINER =
      Set.of("CreateContainerConfigError", "CreateContainerError", "RunContainerError");

  /**
   * Takes a pod that holds a place. It is a Job's business to wait its turn and to retry what
   * fails.
   */
  static Optional<PodTrouble> of(PodStanding pod, LivePods all) {
    if (pod.isServing() || !pod.object().field("status.phase").isPresent()) {
      return Optional.empty();
    }
    if (all.downNodes().containsKey(pod.node())) {
      return Optional.of(
          described(
              pod, Sort.STRANDED, "their node is not ready", "Bring the node back, or delete it."));
    }
    if (pod.isTerminating()) {
      return Optional.of(
              described(
                  pod,
                  Sort.NOT_READY,
                  "they are stuck terminating, and are not replaced until they have gone",
                  "Check their nodes and their finalizers."))
          .filter(any -> !pod.isStopping(all.now()));
    }
    return STATUSES.stream()
        .flatMap(list -> pod.object().field(list).elements().stream())
        .flatMap(status -> ofContainer(pod, status).stream())
        .filter(trouble -> trouble.sort == Sort.CANNOT_START || !pod.isOfJob())
        .findFirst()
        .or(() -> pod.isOfJob() || pod.isStarting(all.now()) ? Optional.empty() : overdue(pod));
  }

  private static Optional<PodTrouble> ofContainer(PodStanding pod, Value status) {
    Value ended = status.at("state.terminated");
    if (status.get("ready").isTrue() || ended.get("reason").text().equals("Completed")) {
      return Optional.empty();
    }
    String name = status.get("name").scalar().orElse("");
    String waiting = status.at("state.waiting.reason").text();
    Value last = ended.isPresent() ? ended : status.at("lastState.terminated");
    if (NO_IMAGE.contains(waiting)) {
      return Optional.of(
          described(
              pod,
              Sort.CANNOT_START,
              "the image %s of container %s cannot be pulled (%s)"
                  .formatted(
                      spec(pod, name, "image").orElse("?"),
                      name,
                      waiting.equals("ErrImagePull") ? "ImagePullBackOff" : waiting),
              "Correct the image's name and tag, or the credentials for its registry."));
    }
    if (NO_CONTAINER.contains(waiting)) {
      return Optional.of(
          described(
              pod,
              Sort.CANNOT_START,
              "container %s cannot be started (%s)".formatted(name, waiting),
              "Check the Secrets and ConfigMaps that it names, its command and its security"
                  + " context."));
    }
    List<String> logs =
        Inspection.kubectl("logs", pod.object().ref(), "--container=" + name, "--previous");
    if (last.get("reason").text().equals("OOMKilled")) {
      Optional<String> limit = spec(pod, name, "resources.limits.memory");
      return Optional.of(
          described(
              pod,
              Sort.KILLED,
              "container %s is killed for lack of memory (OOMKilled)%s"
                  .formatted(name, limit.map(", with a limit of "::concat).orElse("")),
              limit.isPresent()
                  ? "Raise its memory limit, or make it use less."
                  : "Raise its memory request to what it uses, or make it use less."));
    }
    if (waiting.equals("CrashLoopBackOff")
        || (last.isPresent() && status.get("restartCount").integer().orElse(0) > 2)) {
      OptionalLong code = last.get("exitCode").integer();
      return Optional.of(
          new PodTrouble(
              pod,
              Sort.CRASHING,
              "container %s keeps exiting%s (CrashLoopBackOff)"
                  .formatted(name, code.isPresent() ? " with status " + code.getAsLong() : ""),
              "Read its last log, and mend or undo what makes it exit.",
              logs));
    }
    return Optional.empty();
  }

  private static Optional<String> spec(PodStanding pod, String container, String path) {
    return Stream.of("spec.initContainers", "spec.containers")
        .flatMap(list -> pod.object().field(list).elements().stream())
        .filter(one -> one.get("name").scalar().orElse("").equals(container))
        .findFirst()
        .flatMap(one -> one.at(path).scalar());
  }

  private static Optional<PodTrouble> overdue(PodStanding pod) {
    String time = "for over " + PodStanding.PATIENCE.toMinutes() + " minutes";
    if (pod.node().isEmpty()) {
      return Optional.of(
              described(
                  pod,
                  Sort.NO_NODE,
                  "they have had no node "
                      + time
                      + pod.schedulersWord()
                          .map(": "::concat)
                          .orElse(", and no scheduler has said why"),
                  "Check that the scheduler which they name is running, and what it reports."))
          .filter(any -> pod.isWaiting());
    }
    if (pod.object().field("status.phase").text().equals("Pending")) {
      return Optional.of(
          described(
              pod,
              Sort.NOT_READY,
              "their containers have not started " + time,
              "Look in a pod's events for a volume, a network or an init container that holds it"
                  + " up."));
    }
    return Optional.of(
        StatusCondition.of(pod.object(), "ContainersReady").isTrue()
            ? described(
                pod,
                Sort.NOT_READY,
                "they have not been ready " + time + ", though their containers last were",
                "Check their nodes and their readiness gates.")
            : described(
                pod,
                Sort.NOT_READY,
                "they run, but have not passed their probes " + time,
                "Mend what the readiness or startup probe tests, or the probe."));
  }

  private static PodTrouble described(PodStanding pod, Sort sort, String cause, String fix) {
    return new PodTrouble(
        pod, sort, cause, fix, Inspection.kubectl("describe", pod.object().ref()));
  }
}
