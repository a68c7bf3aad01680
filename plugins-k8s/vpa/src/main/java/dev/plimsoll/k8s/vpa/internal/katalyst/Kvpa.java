package dev.plimsoll.k8s.vpa.internal.katalyst;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.Katalyst.ContainerResources;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.Hpas;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.k8s.vpa.internal.TargetCap;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A KatalystVerticalPodAutoscaler, in the shape of either version. */
record Kvpa(
    KubeObject object,
    Target target,
    Strategy strategy,
    Matching matching,
    Map<String, ContainerResources> containers,
    Map<String, Map<String, ContainerResources>> pods,
    Map<String, Katalyst.Policy> policies)
    implements Katalyst.Resources {
  static final Projection FIELDS =
      Projection.of(
          "metadata.creationTimestamp",
          "spec",
          "status.containerResources",
          "status.podResources",
          "status.recommendResources");

  /** The values of {@code podUpdatingStrategy}, with the default first. */
  enum Strategy {
    OFF,
    RECREATE,
    INPLACE,
    BEST_EFFORT_INPLACE
  }

  /**
   * The values of {@code podMatchingStrategy}, which the CRD and the controller spell differently.
   */
  enum Matching {
    ALL,
    FOR_HISTORICAL_POD,
    FOR_FRESH_POD,
    POD_MATCHING_STRATEGY_FOR_HISTORICAL_POD,
    POD_MATCHING_STRATEGY_FOR_FRESH_POD
  }

  private record Figures(
      Map<String, Map<String, Quantity>> requests, Map<String, Map<String, Quantity>> limits)
      implements ContainerResources {}

  private record Policy(
      Map<String, Quantity> minAllowed,
      Map<String, Quantity> maxAllowed,
      Map<String, String> controlledValues,
      boolean restartsOnResize)
      implements Katalyst.Policy {}

  static Kvpa of(KubeObject object) {
    Lenient.time(object.field("metadata.creationTimestamp"));
    Value update = object.field("spec.updatePolicy");
    Value status = object.field("status");
    Value newer = status.get("recommendResources");
    Map<String, Map<String, ContainerResources>> pods = new TreeMap<>();
    for (Value pod :
        (newer.isPresent() ? newer.get("podRecommendations") : status.get("podResources"))
            .elements()) {
      pods.computeIfAbsent(nameAt(pod.get("podName")), name -> new TreeMap<>())
          .putAll(byContainer(pod.get("containerRecommendations"), Kvpa::figures));
    }
    return new Kvpa(
        object,
        Target.of(object),
        Lenient.oneOf(update.get("podUpdatingStrategy"), Strategy.class),
        Lenient.oneOf(update.get("podMatchingStrategy"), Matching.class),
        byContainer(
            newer.isPresent()
                ? newer.get("containerRecommendations")
                : status.get("containerResources"),
            Kvpa::figures),
        pods,
        byContainer(object.field("spec.resourcePolicy.containerPolicies"), Kvpa::policy));
  }

  ObjectRef ref() {
    return object.ref();
  }

  boolean isOff() {
    return strategy == Strategy.OFF;
  }

  /** Compares times of creation strictly, so a pod of the same second is neither. */
  boolean matches(KubeObject pod) {
    int order =
        Lenient.time(pod.field("metadata.creationTimestamp"))
            .orElse(Instant.MAX)
            .compareTo(
                Lenient.time(object.field("metadata.creationTimestamp")).orElse(Instant.MAX));
    return switch (matching) {
      case ALL -> true;
      case FOR_FRESH_POD, POD_MATCHING_STRATEGY_FOR_FRESH_POD -> order > 0;
      case FOR_HISTORICAL_POD, POD_MATCHING_STRATEGY_FOR_HISTORICAL_POD -> order < 0;
    };
  }

  boolean recommendsFor(KubeObject pod) {
    return PodShape.of(pod).containers().stream()
        .map(PodShape.Container::name)
        .anyMatch(
            name ->
                containers.containsKey(name)
                    || pods.getOrDefault(pod.name(), Map.of()).containsKey(name));
  }

  /** Says which of a pod's requests have a target below the uncapped one. */
  List<Reason> caps(String pod, PodShape shape) {
    List<Reason> reasons = new ArrayList<>();
    for (PodShape.Container container : shape.containers()) {
      String name = container.name();
      ContainerResources entry =
          pods.getOrDefault(pod, Map.of()).getOrDefault(name, containers.get(name));
      if (entry == null) {
        continue;
      }
      Katalyst.Policy policy = policies.getOrDefault(name, policies.get("*"));
      Map<String, Quantity> max = policy == null ? Map.of() : policy.maxAllowed();
      Map<String, Quantity> uncapped = entry.requests().getOrDefault("uncappedTarget", Map.of());
      entry
          .toRequirements()
          .requests()
          .forEach(
              (resource, target) ->
                  new TargetCap(ref(), name, resource, ResourceLists.amount(max, resource))
                      .between(uncapped.getOrDefault(resource, target), target)
                      .ifPresent(reasons::add));
    }
    return reasons;
  }

  boolean hasNegativeAmount() {
    return Stream.concat(
            containers.values().stream()
                .map(ContainerResources::toRequirements)
                .flatMap(targets -> Stream.of(targets.requests(), targets.limits())),
            policies.values().stream()
                .flatMap(policy -> Stream.of(policy.minAllowed(), policy.maxAllowed())))
        .flatMap(amounts -> amounts.values().stream())
        .anyMatch(amount -> amount.signum() < 0);
  }

  boolean controls(Hpas.Metric metric) {
    return policies.isEmpty()
        ? metric.resource().equals(ResourceLists.CPU)
        : policies.entrySet().stream()
            .anyMatch(
                policy ->
                    (metric.container().isEmpty()
                            || List.of("*", metric.container()).contains(policy.getKey()))
                        && policy.getValue().controlledValues().containsKey(metric.resource()));
  }

  /** The last entry of a name is the one that counts. */
  private static <T> Map<String, T> byContainer(Value entries, Function<Value, T> read) {
    return entries.elements().stream()
        .collect(
            toMap(
                entry -> nameAt(entry.get("containerName")),
                read,
                (earlier, last) -> last,
                TreeMap::new));
  }

  private static String nameAt(Value field) {
    return field.scalar().orElseThrow(() -> field.malformed("is missing"));
  }

  private static ContainerResources figures(Value entry) {
    Function<String, Map<String, Map<String, Quantity>>> side =
        name ->
            entry.get(name).members().entrySet().stream()
                .collect(
                    toMap(
                        Map.Entry::getKey,
                        figure -> ResourceLists.read(figure.getValue()),
                        (a, b) -> b,
                        TreeMap::new));
    return new Figures(side.apply("requests"), side.apply("limits"));
  }

  private static Katalyst.Policy policy(Value entry) {
    Map<String, Quantity> min = new TreeMap<>(ResourceLists.read(entry.get("minAllowed")));
    Map<String, Quantity> max = new TreeMap<>(ResourceLists.read(entry.get("maxAllowed")));
    Map<String, String> controlled = new TreeMap<>();
    entry
        .get("controlledResources")
        .elements()
        .forEach(resource -> controlled.put(resource.text(), controlledValues(entry)));
    for (Value one : entry.get("controlledResourcesPolicies").elements()) {
      String resource = nameAt(one.get("resourceName"));
      controlled.put(resource, controlledValues(one));
      Quantity.from(one.get("minAllowed")).ifPresent(amount -> min.put(resource, amount));
      Quantity.from(one.get("maxAllowed")).ifPresent(amount -> max.put(resource, amount));
    }
    return new Policy(
        min,
        max,
        controlled.isEmpty() ? Map.of(ResourceLists.CPU, controlledValues(entry)) : controlled,
        Lenient.oneOf(entry.get("resourceResizePolicy"), "None", "Restart").equals("Restart"));
  }

  private static String controlledValues(Value entry) {
    return Lenient.oneOf(
        entry.get("controlledValues"), "RequestsAndLimits", "RequestsOnly", "LimitsOnly");
  }
}
