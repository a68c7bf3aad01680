package dev.plimsoll.k8s.model;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static dev.plimsoll.k8s.model.ResourceLists.max;
import static dev.plimsoll.k8s.model.ResourceLists.sum;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.ResourceList;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A pod's containers and their resources, to count and to try changes on.
 *
 * @param podLevel the pod's own {@code spec.resources}
 * @param overhead what its runtime takes beside
 */
public record PodShape(
    List<Container> containers,
    List<Container> initContainers,
    Requirements podLevel,
    Map<String, Quantity> overhead) {
  private static final Value NO_STATUS = Value.of(null);

  /** Its {@code current} resources are those in its status, or else its spec's. */
  public record Container(String name, Requirements spec, Requirements current, boolean sidecar) {
    /** Returns it started afresh with other resources. */
    public Container with(Requirements resources) {
      return new Container(name, resources, resources, sidecar);
    }
  }

  public static PodShape of(KubeObject pod) {
    return of(pod.field("spec"), pod.field("status"));
  }

  /**
   * Returns the pod as a server of this version stores it. One that came from a server is left as
   * it is, since a field that it has shows that the feature gate is on.
   */
  public static PodShape of(KubeObject pod, KubernetesVersion version) {
    return pod.origin().isEmpty() ? of(pod) : of(pod).storedBy(version);
  }

  static PodShape of(Value spec, Value status) {
    return new PodShape(
        containers(spec.get("containers"), status.get("containerStatuses"), false),
        containers(spec.get("initContainers"), NO_STATUS, true),
        requirements(spec.get("resources")),
        ResourceLists.readStored(spec.get("overhead")));
  }

  private static List<Container> containers(Value list, Value statuses, boolean init) {
    List<Container> containers = new ArrayList<>();
    for (Value container : list.elements()) {
      String name = container.get("name").scalar().orElse("");
      Requirements spec = requirements(container.get("resources"));
      containers.add(
          new Container(
              name,
              spec,
              statusOf(name, statuses)
                  .map(status -> requirements(status.get("resources")))
                  .orElse(spec),
              init && container.get("restartPolicy").text().equals("Always")));
    }
    return List.copyOf(containers);
  }

  /** Returns a container's status, if that says what resources it has. */
  static Optional<Value> statusOf(String container, Value statuses) {
    for (Value status : statuses.elements()) {
      if (status.get("resources").isPresent()
          && status.get("name").scalar().orElse("").equals(container)) {
        return Optional.of(status);
      }
    }
    return Optional.empty();
  }

  /**
   * Returns a pod of a template as admission first gets it. By then the API server has filled in
   * missing requests from limits, and then the pod's own requests.
   */
  public static PodShape ofTemplate(Value spec) {
    PodShape written =
        of(spec, NO_STATUS)
            .map(c -> c.with(new Requirements(c.spec.limits(), Map.of()).overlaidWith(c.spec)));
    Map<String, Quantity> limits = written.podLevel.limits();
    if (limits.isEmpty()) {
      return written;
    }
    Map<String, Quantity> requests = new HashMap<>(written.total(Requirements::requests));
    requests.keySet().retainAll(ResourceLists.COMPUTE);
    limits.forEach(requests::putIfAbsent);
    requests.putAll(written.podLevel.requests());
    return written.withPodLevel(new Requirements(requests, limits));
  }

  public static Requirements requirements(Value resources) {
    return resources.isPresent()
        ? new Requirements(
            ResourceLists.readStored(resources.get("requests")),
            ResourceLists.readStored(resources.get("limits")))
        : Requirements.NONE;
  }

  /** Returns it without the fields that a server of this version drops from a manifest. */
  public PodShape storedBy(KubernetesVersion version) {
    return map(c -> new Container(c.name, c.spec, c.current, c.sidecar && version.hasSidecars()))
        .withPodLevel(version.hasPodLevelResources() ? podLevel : Requirements.NONE);
  }

  /** Returns it with each of its containers changed, the init containers too. */
  public PodShape map(UnaryOperator<Container> change) {
    return new PodShape(map(containers, change), map(initContainers, change), podLevel, overhead);
  }

  static List<Container> map(List<Container> containers, UnaryOperator<Container> change) {
    Container[] changed = new Container[containers.size()];
    Arrays.setAll(changed, i -> change.apply(containers.get(i)));
    return List.of(changed);
  }

  PodShape withPodLevel(Requirements own) {
    return new PodShape(containers, initContainers, own, overhead);
  }

  /** Returns the pod with amounts written over those of the regular containers that are named. */
  public PodShape with(Map<String, Requirements> changes) {
    return new PodShape(
        map(
            containers,
            c ->
                new Container(
                    c.name,
                    c.spec.overlaidWith(changes.getOrDefault(c.name, Requirements.NONE)),
                    c.current,
                    false)),
        initContainers,
        podLevel,
        overhead);
  }

  /** Returns the pod once its containers have what their specs ask for. */
  public PodShape started() {
    for (Container container : allContainers()) {
      if (!container.current.equals(container.spec)) {
        return map(c -> c.with(c.spec));
      }
    }
    return this;
  }

  public List<Container> allContainers() {
    return initContainers.isEmpty()
        ? containers
        : Stream.concat(containers.stream(), initContainers.stream()).toList();
  }

  public boolean hasPodLevelResources() {
    return !podLevel.equals(Requirements.NONE);
  }

  public QosClass qos() {
    return QosClass.of(
        hasPodLevelResources()
            ? List.of(podLevel)
            : allContainers().stream().map(Container::spec).toList());
  }

  /** Returns the most that its containers need at any one time, of requests or of limits. */
  public ResourceList total(Function<Requirements, Map<String, Quantity>> side) {
    Map<String, Quantity> running = Map.of();
    Map<String, Quantity> peak = Map.of();
    for (Container container : initContainers) {
      Map<String, Quantity> withThis = sum(running, side.apply(container.spec));
      peak = max(peak, withThis);
      running = container.sidecar ? withThis : running;
    }
    for (Container container : containers) {
      running = sum(running, side.apply(container.spec));
    }
    return max(running, peak);
  }

  /** Returns what the scheduler and a quota count it for. */
  public Map<String, Quantity> requests() {
    return ResourceLists.inWholeUnits(sum(counted(Requirements::requests), overhead));
  }

  /** Returns its limits, counted in the same way. Overhead does not turn "no limit" into one. */
  public Map<String, Quantity> limits() {
    return ResourceLists.inWholeUnits(
        counted(Requirements::limits)
            .map(
                (resource, limit) ->
                    limit.signum() == 0 ? limit : limit.plus(amount(overhead, resource))));
  }

  private ResourceList counted(Function<Requirements, Map<String, Quantity>> side) {
    ResourceList amounts = total(side);
    for (Map.Entry<String, Quantity> own : side.apply(podLevel).entrySet()) {
      amounts =
          countsAtPodLevel(own.getKey()) ? amounts.with(own.getKey(), own.getValue()) : amounts;
    }
    return amounts;
  }

  static boolean countsAtPodLevel(String resource) {
    return ResourceLists.COMPUTE.contains(resource) || resource.startsWith("hugepages-");
  }
}
