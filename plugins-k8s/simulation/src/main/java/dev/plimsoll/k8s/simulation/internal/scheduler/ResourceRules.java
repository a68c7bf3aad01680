package dev.plimsoll.k8s.simulation.internal.scheduler;

import static java.util.Comparator.comparing;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.simulation.internal.cluster.Demand;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rules of room on a node. */
final class ResourceRules {
  private static final ResourceKind DEVICE_CLASS =
      ResourceKind.of("resource.k8s.io", "DeviceClass");
  private static final Projection DEVICE_CLASS_FIELDS = Projection.of("spec.extendedResourceName");

  private ResourceRules() {}

  /** A resource that the pod does not request may be overcommitted, and excludes nothing. */
  static List<Filter> resources(Attempt attempt) {
    List<Filter> filters = new ArrayList<>();
    Demand demand = attempt.resident().demand();
    for (int index = 0; index < demand.amounts().length; index++) {
      if (demand.of(index) > 0) {
        addRoom(attempt, index, filters);
      }
    }
    return filters;
  }

  private static void addRoom(Attempt attempt, int index, List<Filter> filters) {
    String resource = attempt.cluster().picture.resources.nameOf(index);
    long wanted = attempt.resident().demand().of(index);
    Quantity request = ResourceLists.amount(attempt.pod().requests(), resource);
    boolean dynamic =
        Resources.isExtended(resource) && isDynamic(attempt.cluster().picture, resource);
    filters.add(
        Filter.of(
                Filter.Effect.YIELDS,
                node -> wanted > node.free(index) && !(dynamic && node.allocatable(index) == 0),
                () ->
                    codeOf(resource)
                        .because("less than " + request + " of " + resource + " is unrequested"))
            .mendedBy(
                node -> effort(node, index, wanted, resource),
                node -> makeRoom(attempt, node, index, request)));
    if (dynamic) {
      filters.add(
          Filter.of(
              Filter.Effect.DOUBTS,
              node -> node.allocatable(index) == 0,
              ForecastCode.DEVICE_CLAIM,
              "DRA provides " + resource + ", and its devices are not modelled"));
    }
  }

  private static boolean isDynamic(Picture picture, String resource) {
    return resource.startsWith("deviceclass.resource.kubernetes.io/")
        || picture
            .read(
                List.of("DeviceClass for", resource),
                () ->
                    picture.lister(DEVICE_CLASS, DEVICE_CLASS_FIELDS).all().stream()
                        .anyMatch(
                            one -> one.field("spec.extendedResourceName").text().equals(resource)))
            .orElse(false);
  }

  private static ForecastCode codeOf(String resource) {
    return switch (resource) {
      case ResourceLists.CPU -> ForecastCode.INSUFFICIENT_CPU;
      case ResourceLists.MEMORY -> ForecastCode.INSUFFICIENT_MEMORY;
      case "ephemeral-storage" -> ForecastCode.INSUFFICIENT_EPHEMERAL_STORAGE;
      default -> ForecastCode.INSUFFICIENT_RESOURCE;
    };
  }

  /** A pod is never told to do without a device, or with less than half of what it asks for. */
  private static double effort(Node node, int index, long wanted, String resource) {
    double lacking = 1 - Math.max(0, node.free(index)) / (double) wanted;
    if (wanted <= node.allocatable(index)) {
      return 1 + lacking;
    }
    return Resources.isExtended(resource) || lacking > 0.5 ? Filter.HOPELESS : 4 + lacking;
  }

  private static Remedy makeRoom(Attempt attempt, Node node, int index, Quantity request) {
    String resource = attempt.cluster().picture.resources.nameOf(index);
    long wanted = attempt.resident().demand().of(index);
    long missing = wanted - node.free(index);
    Quantity lacking = Resources.quantity(index, missing, request);
    long movable =
        node.pods().stream()
            .filter(pod -> !pod.belongsToNode())
            .mapToLong(pod -> pod.demand().of(index))
            .sum();
    String freeing = "%s of %s on %s.".formatted(lacking, resource, node.name());
    if (!Resources.isExtended(resource)
        && missing <= wanted / 2
        && lowered(attempt.pod(), resource, lacking, attempt).isPresent()) {
      return Remedy.ofPod(
          "Lower the pod's %s request by %s to %s%s"
              .formatted(
                  resource,
                  lacking,
                  request.minus(lacking),
                  movable >= missing ? ", or free " + freeing : "."),
          pod -> lowered(pod, resource, lacking, attempt).orElse(pod));
    }
    long freed = Math.min(missing, movable);
    return Remedy.ofCluster(
        "Free " + freeing,
        () -> {
          node.credit(index, freed);
          return () -> node.credit(index, -freed);
        });
  }

  /** Returns the pod with its largest container's request lowered, if a LimitRange allows that. */
  private static Optional<Pod> lowered(Pod pod, String resource, Quantity by, Attempt attempt) {
    Picture picture = attempt.cluster().picture;
    return pod.shape().containers().stream()
        .max(comparing(container -> ResourceLists.amount(container.spec().requests(), resource)))
        .map(
            largest ->
                Map.entry(
                    largest.name(),
                    ResourceLists.amount(largest.spec().requests(), resource).minus(by)))
        .filter(rest -> rest.getValue().signum() > 0)
        .map(
            rest ->
                pod.shape()
                    .with(
                        Map.of(
                            rest.getKey(),
                            new Requirements(Map.of(resource, rest.getValue()), Map.of()))))
        .filter(
            shape ->
                picture
                    .limitRangesOf(pod.namespace())
                    .map(ranges -> ranges.violations("", shape).isEmpty())
                    .orElse(false))
        .map(pod::withShape)
        .filter(smaller -> !smaller.requests().equals(pod.requests()));
  }

  static List<Filter> slots(Attempt attempt) {
    return List.of(
        Filter.of(
                Filter.Effect.YIELDS,
                node -> node.freeSlots() < 1,
                ForecastCode.TOO_MANY_PODS,
                "the node has as many pods as it allows")
            .mendedBy(
                1.5,
                node -> {
                  long missing = 1 - node.freeSlots();
                  long freed =
                      Math.min(
                          missing,
                          node.pods().stream().filter(pod -> !pod.belongsToNode()).count());
                  return Remedy.ofCluster(
                      "Move %d of the pods off %s.".formatted(missing, node.name()),
                      () -> {
                        node.creditSlots(freed);
                        return () -> node.creditSlots(-freed);
                      });
                }));
  }
}
