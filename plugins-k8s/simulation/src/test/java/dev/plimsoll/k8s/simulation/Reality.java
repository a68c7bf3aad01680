package dev.plimsoll.k8s.simulation;

import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a world stands in the real cluster, once its scenario has been carried out.
 *
 * @param drain its {@code kubectl drain}, if it has one
 */
record Reality(World world, Inventory objects, Optional<Process> drain) {
  /** Returns the pods of a workload that are not being deleted. */
  List<Value> podsOf(String workload) {
    return objects.of(world, "Pod").stream()
        .filter(
            pod ->
                pod.at("metadata.labels.app").text().equals(workload)
                    && !pod.at("metadata.deletionTimestamp").isPresent())
        .toList();
  }

  long running(String workload) {
    return podsOf(workload).stream()
        .map(Reality::nodeOf)
        .filter(node -> !node.isEmpty() && !world.scenario.lost().contains(node))
        .count();
  }

  long waiting(String workload) {
    return podsOf(workload).stream().filter(pod -> nodeOf(pod).isEmpty()).count();
  }

  static String nodeOf(Value pod) {
    return pod.at("spec.nodeName").text();
  }

  /** Returns whether the API server has refused a pod of a workload. */
  boolean wasRefused(World.Workload workload) {
    return workload.kind().equals("Pod")
        ? podsOf(workload.name()).isEmpty()
        : objects.of(world, "Event").stream()
            .anyMatch(
                event ->
                    event.at("involvedObject.name").text().matches(workload.name() + "(-.*)?"));
  }

  boolean drainEnded() {
    return drain.map(process -> !process.isAlive() && process.exitValue() == 0).orElse(true);
  }

  boolean isRolledOut(World.Workload workload) {
    return podsOf(workload.name()).stream()
        .allMatch(
            pod ->
                pod.at("spec.containers")
                    .elements()
                    .get(0)
                    .get("image")
                    .text()
                    .equals(workload.image()));
  }

  /**
   * Returns what is amiss with a workload, if anything. A DaemonSet is not missed on a node that
   * has failed.
   */
  Optional<String> troubleOf(World.Workload workload) {
    String name = workload.name();
    boolean daemon = workload.kind().equals("DaemonSet");
    long wanted =
        daemon
            ? objects
                .named(world, "DaemonSet", name)
                .orElseThrow()
                .at("status.desiredNumberScheduled")
                .integer()
                .orElse(0)
            : workload.replicas();
    if (waiting(name) > 0 || (daemon ? podsOf(name).size() : running(name)) < wanted) {
      return Optional.of(
          "%s has %d of %d pods, and %d wait"
              .formatted(name, running(name), wanted, waiting(name)));
    }
    if (!daemon
        && podsOf(name).stream()
            .map(Reality::nodeOf)
            .anyMatch(world.scenario.drained()::contains)) {
      return Optional.of(name + " is on a drained node");
    }
    return Optional.of(name + " is not rolled out").filter(any -> !isRolledOut(workload));
  }

  List<String> troubles() {
    return Stream.concat(
            world.workloads.values().stream().flatMap(workload -> troubleOf(workload).stream()),
            Stream.of("the drain does not end").filter(any -> !drainEnded()))
        .toList();
  }

  @Override
  public String toString() {
    return troubles()
        + " "
        + objects.of(world, "Pod").stream()
            .map(
                pod ->
                    pod.at("metadata.name").text()
                        + "@"
                        + nodeOf(pod)
                        + (pod.at("metadata.deletionTimestamp").isPresent() ? "(going)" : ""))
            .toList();
  }
}
