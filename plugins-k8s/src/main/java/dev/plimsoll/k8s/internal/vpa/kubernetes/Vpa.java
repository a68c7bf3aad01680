package dev.plimsoll.k8s.internal.vpa.kubernetes;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.internal.resources.ResourceLists;
import dev.plimsoll.k8s.internal.vpa.Lenient;
import dev.plimsoll.k8s.internal.vpa.Target;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A VerticalPodAutoscaler, read in full, so that a malformed one fails here and nowhere later. */
record Vpa(
    KubeObject object,
    Target target,
    Mode mode,
    boolean boosted,
    OptionalLong minReplicas,
    OptionalLong quickOomSeconds,
    List<Requirement> evictionRequirements,
    Map<String, Policy> policies,
    List<String> recommenders,
    Map<String, Recommendation> recommendations) {
  static final Projection FIELDS =
      Projection.of(
          "metadata.creationTimestamp",
          "spec",
          "status.recommendation.containerRecommendations.containerName",
          "status.recommendation.containerRecommendations.target",
          "status.recommendation.containerRecommendations.lowerBound",
          "status.recommendation.containerRecommendations.upperBound");

  /** The values of {@code updateMode}, with the default first. */
  enum Mode {
    RECREATE,
    OFF,
    INITIAL,
    AUTO,
    IN_PLACE_OR_RECREATE,
    IN_PLACE
  }

  private enum ContainerMode {
    AUTO,
    OFF
  }

  private enum ControlledValues {
    REQUESTS_AND_LIMITS,
    REQUESTS_ONLY
  }

  enum Direction {
    TARGET_HIGHER_THAN_REQUESTS,
    TARGET_LOWER_THAN_REQUESTS
  }

  /** One of {@code evictionRequirements}. */
  record Requirement(List<String> resources, Direction direction) {}

  record Policy(
      boolean off,
      Map<String, Quantity> min,
      Map<String, Quantity> max,
      List<String> resources,
      boolean requestsOnly) {
    static final Policy DEFAULT =
        new Policy(false, Map.of(), Map.of(), ResourceLists.COMPUTE, false);
  }

  record Recommendation(
      Map<String, Quantity> target, Map<String, Quantity> lower, Map<String, Quantity> upper) {}

  static Vpa of(KubeObject object) {
    Value spec = object.field("spec");
    Value update = spec.get("updatePolicy");
    List<Value> policies = spec.at("resourcePolicy.containerPolicies").elements();
    return new Vpa(
        object,
        Target.of(object),
        Lenient.oneOf(update.get("updateMode"), Mode.class),
        Stream.concat(Stream.of(spec), policies.stream())
            .anyMatch(part -> part.get("startupBoost").isPresent()),
        update.get("minReplicas").integer(),
        update.get("evictAfterOOMSeconds").integer(),
        update.get("evictionRequirements").elements().stream().map(Vpa::readRequirement).toList(),
        byContainer(policies, Vpa::readPolicy),
        spec.get("recommenders").elements().stream()
            .map(recommender -> recommender.get("name").text())
            .toList(),
        byContainer(
            object.field("status.recommendation.containerRecommendations").elements(),
            entry ->
                new Recommendation(
                    ResourceLists.read(entry.get("target")),
                    ResourceLists.read(entry.get("lowerBound")),
                    ResourceLists.read(entry.get("upperBound")))));
  }

  /** The first entry of a name is the one that counts. */
  private static <T> Map<String, T> byContainer(List<Value> entries, Function<Value, T> read) {
    return entries.stream()
        .collect(
            toMap(
                entry ->
                    entry
                        .get("containerName")
                        .scalar()
                        .orElseThrow(() -> entry.get("containerName").malformed("is missing")),
                read,
                (first, later) -> first,
                TreeMap::new));
  }

  private static Requirement readRequirement(Value rule) {
    return new Requirement(
        texts(rule.get("resources")),
        Lenient.oneOf(rule.get("changeRequirement"), Direction.class));
  }

  private static Policy readPolicy(Value policy) {
    return new Policy(
        Lenient.oneOf(policy.get("mode"), ContainerMode.class) == ContainerMode.OFF,
        ResourceLists.read(policy.get("minAllowed")),
        ResourceLists.read(policy.get("maxAllowed")),
        policy.get("controlledResources").isPresent()
            ? texts(policy.get("controlledResources"))
            : ResourceLists.COMPUTE,
        Lenient.oneOf(policy.get("controlledValues"), ControlledValues.class)
            == ControlledValues.REQUESTS_ONLY);
  }

  private static List<String> texts(Value array) {
    return array.elements().stream().map(Value::text).toList();
  }

  ObjectRef ref() {
    return object.ref();
  }

  /** A named policy and {@code *} are not merged. */
  Policy policy(String container) {
    return policies.getOrDefault(container, policies.getOrDefault("*", Policy.DEFAULT));
  }

  boolean isOff() {
    return mode == Mode.OFF;
  }

  /** Returns whether the admission controller considers it. */
  boolean admits() {
    return !isOff() || boosted;
  }

  /** Returns whether the updater brings running pods into line with it. */
  boolean updates() {
    return !isOff() && mode != Mode.INITIAL;
  }

  boolean resizesInPlace() {
    return mode == Mode.IN_PLACE || mode == Mode.IN_PLACE_OR_RECREATE;
  }
}
