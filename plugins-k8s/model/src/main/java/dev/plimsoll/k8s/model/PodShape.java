package dev.plimsoll.k8s.model;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A pod's containers and their resources, to try changes on.
 *
 * @param podLevel the pod's own {@code spec.resources}
 */
public record PodShape(
    List<Container> containers, List<Container> initContainers, Requirements podLevel) {
  /** Its {@code current} resources are those in its status, or else its spec's. */
  public record Container(String name, Requirements spec, Requirements current, boolean sidecar) {}

  public static PodShape of(KubeObject pod) {
    Map<String, Value> reported = new HashMap<>();
    pod.field("status.containerStatuses")
        .elements()
        .forEach(status -> reported.put(nameOf(status), status.get("resources")));
    Function<String, List<Container>> read =
        path ->
            pod.field(path).elements().stream()
                .map(
                    container -> {
                      Requirements spec = requirements(container.get("resources"));
                      Requirements current =
                          Optional.ofNullable(reported.get(nameOf(container)))
                              .filter(Value::isPresent)
                              .map(PodShape::requirements)
                              .orElse(spec);
                      return new Container(
                          nameOf(container),
                          spec,
                          current,
                          path.equals("spec.initContainers")
                              && container.get("restartPolicy").text().equals("Always"));
                    })
                .toList();
    return new PodShape(
        read.apply("spec.containers"),
        read.apply("spec.initContainers"),
        requirements(pod.field("spec.resources")));
  }

  /**
   * Returns the pod as a server of this version stores it. One that came from a server is left as
   * it is, since a field that it has shows that the feature gate is on.
   */
  public static PodShape of(KubeObject pod, KubernetesVersion version) {
    return pod.origin().isEmpty() ? of(pod) : of(pod).storedBy(version);
  }

  /** Returns it without the fields that a server of this version drops from a manifest. */
  public PodShape storedBy(KubernetesVersion version) {
    return new PodShape(
        containers,
        initContainers.stream()
            .map(c -> new Container(c.name, c.spec, c.current, c.sidecar && version.hasSidecars()))
            .toList(),
        version.hasPodLevelResources() ? podLevel : Requirements.NONE);
  }

  public static Requirements requirements(Value resources) {
    return new Requirements(
        ResourceLists.readStored(resources.get("requests")),
        ResourceLists.readStored(resources.get("limits")));
  }

  private static String nameOf(Value container) {
    return container.get("name").scalar().orElse("");
  }

  /** Returns the pod with amounts written over those of the regular containers that are named. */
  public PodShape with(Map<String, Requirements> changes) {
    return new PodShape(
        containers.stream()
            .map(
                c ->
                    new Container(
                        c.name,
                        c.spec.overlaidWith(changes.getOrDefault(c.name, Requirements.NONE)),
                        c.current,
                        false))
            .toList(),
        initContainers,
        podLevel);
  }

  public List<Container> allContainers() {
    return Stream.concat(containers.stream(), initContainers.stream()).toList();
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
  public Map<String, Quantity> total(Function<Requirements, Map<String, Quantity>> side) {
    Map<String, Quantity> running = Map.of();
    Map<String, Quantity> peak = Map.of();
    for (Container container :
        Stream.concat(initContainers.stream(), containers.stream()).toList()) {
      Map<String, Quantity> withThis = ResourceLists.sum(running, side.apply(container.spec));
      peak = ResourceLists.max(peak, withThis);
      running = container.sidecar || containers.contains(container) ? withThis : running;
    }
    return peak;
  }
}
