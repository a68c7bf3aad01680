package dev.plimsoll.k8s.model;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static dev.plimsoll.k8s.model.ResourceLists.max;

import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.NodeSummary.Rule;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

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
          "status.resources",
          "status.allocatedResources",
          "status.conditions.reason",
          "status.containerStatuses.name",
          "status.containerStatuses.resources",
          "status.containerStatuses.allocatedResources",
          "status.initContainerStatuses.name",
          "status.initContainerStatuses.resources",
          "status.initContainerStatuses.allocatedResources");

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

  /** Returns all that {@link #of} and {@link PodShape#of} read of a pod, to tell replicas by. */
  public static List<Object> inputsOf(KubeObject pod) {
    Value spec = pod.field("spec");
    Value status = pod.field("status");
    List<Object> inputs = new ArrayList<>();
    inputs.add(isResizeInfeasible(status));
    inputs.add(status.get("resources").json());
    inputs.add(status.get("allocatedResources").json());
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
    PodShape written = PodShape.of(pod);
    PodShape held = held(pod, written);
    Map<String, Quantity> requests = held.requests();
    Map<String, Set<Rule>> rules = new TreeMap<>();
    requests.keySet().forEach(resource -> rules.put(resource, rules(resource, written, held)));
    return new PodResources(requests, held.limits(), Collections.unmodifiableMap(rules));
  }

  /** Returns a pod with what it holds of its node in place of what its spec asks for. */
  public static PodShape held(KubeObject pod) {
    return held(pod, PodShape.of(pod));
  }

  /** During a resize a container holds the larger of what it has and what it is to have. */
  private static PodShape held(KubeObject pod, PodShape written) {
    Value status = pod.field("status");
    boolean infeasible = isResizeInfeasible(status);
    BiFunction<PodShape.Container, String, PodShape.Container> holding =
        (container, list) ->
            PodShape.statusOf(container.name(), status.get(list))
                .map(reported -> container.with(larger(container.spec(), reported, infeasible)))
                .orElse(container);
    PodShape held =
        new PodShape(
            PodShape.map(written.containers(), c -> holding.apply(c, "containerStatuses")),
            PodShape.map(
                written.initContainers(),
                c -> c.sidecar() ? holding.apply(c, "initContainerStatuses") : c),
            written.hasPodLevelResources() && status.get("resources").isPresent()
                ? within(written.podLevel(), larger(written.podLevel(), status, infeasible))
                : written.podLevel(),
            written.overhead());
    requirePositive(held.overhead(), "spec.overhead");
    requirePositive(held.podLevel(), "spec.resources");
    held.allContainers()
        .forEach(c -> requirePositive(c.spec(), "container " + c.name() + ": resources"));
    return held;
  }

  private static Requirements larger(Requirements wanted, Value reported, boolean infeasible) {
    Requirements has = PodShape.requirements(reported.get("resources"));
    Map<String, Quantity> requests =
        max(has.requests(), ResourceLists.readStored(reported.get("allocatedResources")));
    return infeasible
        ? new Requirements(requests, has.limits())
        : new Requirements(max(wanted.requests(), requests), max(wanted.limits(), has.limits()));
  }

  /** A pod's status has every resource, but only those that its spec sets are the pod's own. */
  private static Requirements within(Requirements own, Requirements all) {
    return new Requirements(
        Maps.filterKeys(all.requests(), own.requests()::containsKey),
        Maps.filterKeys(all.limits(), own.limits()::containsKey));
  }

  private static void requirePositive(Requirements resources, String where) {
    requirePositive(resources.requests(), where + ".requests");
    requirePositive(resources.limits(), where + ".limits");
  }

  private static void requirePositive(Map<String, Quantity> amounts, String where) {
    amounts.forEach(
        (resource, amount) -> {
          if (amount.signum() < 0) {
            throw new MalformedException(where + "." + resource + " is negative");
          }
        });
  }

  private static Set<Rule> rules(String resource, PodShape written, PodShape held) {
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    Quantity total = held.total(Requirements::requests).get(resource);
    if (held.podLevel().requests().containsKey(resource) && PodShape.countsAtPodLevel(resource)) {
      rules.add(Rule.POD_LEVEL);
    } else if (total != null) {
      Quantity sidecars =
          sum(held.initContainers().stream().filter(PodShape.Container::sidecar), resource);
      if (total.compareTo(sum(held.containers().stream(), resource).plus(sidecars)) > 0) {
        rules.add(Rule.INIT_CONTAINER);
      } else {
        rules.addAll(
            sidecars.signum() > 0
                ? List.of(Rule.CONTAINERS, Rule.SIDECARS)
                : List.of(Rule.CONTAINERS));
      }
      if (!total.equals(amount(written.total(Requirements::requests), resource))) {
        rules.add(Rule.RESIZE);
      }
    }
    if (held.overhead().containsKey(resource)) {
      rules.add(Rule.OVERHEAD);
    }
    return Collections.unmodifiableSet(rules);
  }

  private static Quantity sum(Stream<PodShape.Container> containers, String resource) {
    return containers
        .map(c -> amount(c.spec().requests(), resource))
        .reduce(Quantity.ZERO, Quantity::plus);
  }
}
