package dev.plimsoll.k8s.model;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static dev.plimsoll.k8s.model.ResourceLists.max;
import static dev.plimsoll.k8s.model.ResourceLists.sum;

import dev.plimsoll.api.k8s.NodeSummary.Rule;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a pod counts for on its node, by the rules of Kubernetes 1.34's scheduler. */
public record PodResources(
    Map<String, Quantity> requests, Map<String, Quantity> limits, Map<String, Set<Rule>> rules) {
  public static final PodResources NONE = new PodResources(Map.of(), Map.of(), Map.of());

  public static final Projection FIELDS =
      Projection.of(
          "spec.containers.name",
          "spec.containers.resources",
          "spec.initContainers.name",
          "spec.initContainers.resources",
          "spec.initContainers.restartPolicy",
          "spec.resources",
          "spec.overhead",
          "status.phase",
          "status.resize",
          "status.conditions.reason",
          "status.containerStatuses.name",
          "status.containerStatuses.resources",
          "status.containerStatuses.allocatedResources",
          "status.initContainerStatuses.name",
          "status.initContainerStatuses.resources",
          "status.initContainerStatuses.allocatedResources");

  private static final String REQUESTS = "requests";
  private static final String LIMITS = "limits";
  private static final String INFEASIBLE = "Infeasible";

  public static boolean isFinished(KubeObject pod) {
    String phase = pod.field("status.phase").text();
    return phase.equals("Succeeded") || phase.equals("Failed");
  }

  /** Only the condition PodResizePending has this reason; before 1.33 it was a field of its own. */
  public static boolean isResizeInfeasible(Value status) {
    boolean infeasible = status.get("resize").text().equals(INFEASIBLE);
    for (Value condition : status.get("conditions").elements()) {
      infeasible |= condition.get("reason").text().equals(INFEASIBLE);
    }
    return infeasible;
  }

  /** Returns the requests of a spec's containers together, with no regard to the pod's own. */
  public static Map<String, Quantity> containerRequests(Value spec) {
    return Containers.of(spec, Value.of(null), REQUESTS).total();
  }

  /** Returns all that {@link #of} and {@link PodShape#of} read of a pod, to tell replicas by. */
  public static List<Object> inputsOf(KubeObject pod) {
    Value spec = pod.field("spec");
    Value status = pod.field("status");
    List<Object> inputs = new ArrayList<>();
    inputs.add(isResizeInfeasible(status));
    for (String part : List.of("containers", "initContainers", "resources", "overhead")) {
      inputs.add(spec.get(part).json());
    }
    for (String statuses : List.of("containerStatuses", "initContainerStatuses")) {
      inputs.add(statuses);
      for (Value reported : status.get(statuses).elements()) {
        for (String part : List.of("name", "resources", "allocatedResources")) {
          inputs.add(reported.get(part).json());
        }
      }
    }
    return inputs;
  }

  public static PodResources of(KubeObject pod) {
    return of(pod.field("spec"), pod.field("status"));
  }

  public static PodResources of(Value spec, Value status) {
    Containers asked = Containers.of(spec, status, REQUESTS);
    Map<String, Quantity> inSpec = containerRequests(spec);
    Map<String, Quantity> podLevel = podLevel(spec, REQUESTS);
    Map<String, Quantity> overhead = read(spec.get("overhead"));

    Map<String, Quantity> requests = asked.total();
    requests.putAll(podLevel);
    Map<String, Set<Rule>> rules = new TreeMap<>();
    for (String resource : requests.keySet()) {
      Set<Rule> applied =
          podLevel.containsKey(resource) ? EnumSet.of(Rule.POD_LEVEL) : asked.rules(resource);
      if (!podLevel.containsKey(resource)
          && !amount(requests, resource).equals(amount(inSpec, resource))) {
        applied.add(Rule.RESIZE);
      }
      rules.put(resource, applied);
    }
    overhead
        .keySet()
        .forEach(
            resource ->
                rules
                    .computeIfAbsent(resource, none -> EnumSet.noneOf(Rule.class))
                    .add(Rule.OVERHEAD));

    rules.replaceAll((resource, applied) -> Collections.unmodifiableSet(applied));

    Map<String, Quantity> limits = Containers.of(spec, status, LIMITS).total();
    limits.putAll(podLevel(spec, LIMITS));
    // Overhead must not turn "no limit" into one.
    limits.replaceAll(
        (resource, limit) -> limit.signum() == 0 ? limit : limit.plus(amount(overhead, resource)));
    return new PodResources(
        Collections.unmodifiableMap(ResourceLists.inWholeUnits(sum(requests, overhead))),
        Collections.unmodifiableMap(ResourceLists.inWholeUnits(limits)),
        Collections.unmodifiableMap(rules));
  }

  private static Map<String, Quantity> podLevel(Value spec, String side) {
    Map<String, Quantity> amounts = read(spec.get("resources").get(side));
    amounts
        .keySet()
        .removeIf(
            name ->
                !name.equals(ResourceLists.CPU)
                    && !name.equals(ResourceLists.MEMORY)
                    && !name.startsWith("hugepages-"));
    return amounts;
  }

  private static Map<String, Quantity> read(Value list) {
    Map<String, Quantity> amounts = ResourceLists.readStored(list);
    amounts.forEach(
        (name, amount) -> {
          if (amount.signum() < 0) {
            throw list.get(name).malformed("is negative");
          }
        });
    return amounts;
  }

  /** One side, requests or limits, of a pod's containers. */
  private record Containers(
      Map<String, Quantity> apps, Map<String, Quantity> sidecars, Map<String, Quantity> initPeak) {
    static Containers of(Value spec, Value status, String side) {
      Map<String, Quantity> apps = Map.of();
      for (Value container : spec.get("containers").elements()) {
        apps = sum(apps, effective(container, status, "containerStatuses", side));
      }
      Map<String, Quantity> sidecars = Map.of();
      Map<String, Quantity> peak = Map.of();
      for (Value container : spec.get("initContainers").elements()) {
        if (container.get("restartPolicy").text().equals("Always")) {
          sidecars = sum(sidecars, effective(container, status, "initContainerStatuses", side));
        } else {
          peak = max(peak, sum(sidecars, read(container.get("resources").get(side))));
        }
      }
      return new Containers(apps, sidecars, peak);
    }

    /** During a resize a container holds the larger of what it has and what it is to have. */
    private static Map<String, Quantity> effective(
        Value container, Value status, String statuses, String side) {
      Map<String, Quantity> wanted = read(container.get("resources").get(side));
      for (Value reported : status.get(statuses).elements()) {
        if (reported.get("name").scalar().equals(container.get("name").scalar())
            && reported.get("resources").isPresent()) {
          Map<String, Quantity> held =
              max(
                  read(reported.get("resources").get(side)),
                  side.equals(REQUESTS) ? read(reported.get("allocatedResources")) : Map.of());
          return isResizeInfeasible(status) ? held : max(wanted, held);
        }
      }
      return wanted;
    }

    Map<String, Quantity> total() {
      return max(sum(apps, sidecars), initPeak);
    }

    Set<Rule> rules(String resource) {
      if (amount(initPeak, resource)
              .compareTo(amount(apps, resource).plus(amount(sidecars, resource)))
          > 0) {
        return EnumSet.of(Rule.INIT_CONTAINER);
      }
      return amount(sidecars, resource).signum() > 0
          ? EnumSet.of(Rule.CONTAINERS, Rule.SIDECARS)
          : EnumSet.of(Rule.CONTAINERS);
    }
  }
}
