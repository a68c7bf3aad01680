package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A VerticalPodAutoscaler, read in full, so that a malformed one fails here and nowhere later. */
record Vpa(
    KubeObject object,
    Target target,
    Mode mode,
    Map<String, Duration> boosts,
    OptionalLong minReplicas,
    OptionalLong quickOomSeconds,
    List<Requirement> evictionRequirements,
    Map<String, Policy> policies,
    List<String> recommenders,
    Map<String, Recommendation> recommendations,
    List<Condition> conditions) {
  static final Projection FIELDS =
      Projection.of(
          "metadata.creationTimestamp",
          "spec",
          "status.conditions.type",
          "status.conditions.status",
          "status.conditions.message",
          "status.recommendation.containerRecommendations.containerName",
          "status.recommendation.containerRecommendations.target",
          "status.recommendation.containerRecommendations.uncappedTarget",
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

    boolean controls(String resource) {
      return !off && resources.contains(resource);
    }
  }

  record Recommendation(
      Map<String, Quantity> target,
      Map<String, Quantity> lower,
      Map<String, Quantity> upper,
      Map<String, Quantity> uncapped) {}

  /** One of the conditions that the recommender writes. */
  record Condition(String type, boolean holds, String message) {}

  static Vpa of(KubeObject object) {
    Value spec = object.field("spec");
    Value update = spec.get("updatePolicy");
    List<Value> policies = spec.at("resourcePolicy.containerPolicies").elements();
    return new Vpa(
        object,
        Target.of(object),
        Lenient.oneOf(update.get("updateMode"), Mode.class),
        readBoosts(spec, policies),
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
                    ResourceLists.read(entry.get("upperBound")),
                    ResourceLists.read(entry.get("uncappedTarget")))),
        object.field("status.conditions").elements().stream()
            .map(
                condition ->
                    new Condition(
                        condition.get("type").text(),
                        condition.get("status").scalar().orElse("").equalsIgnoreCase("True"),
                        condition.get("message").text()))
            .toList());
  }

  /** Returns how long each boost lasts, by its policy's container. The spec's own is under "". */
  private static Map<String, Duration> readBoosts(Value spec, List<Value> policies) {
    Map<String, Duration> boosts = new TreeMap<>();
    for (Value part : Stream.concat(Stream.of(spec), policies.stream()).toList()) {
      if (part.get("startupBoost").isPresent()) {
        long seconds = part.at("startupBoost.cpu.durationSeconds").integer().orElse(0);
        boosts.putIfAbsent(
            part.get("containerName").scalar().orElse(""), Duration.ofSeconds(seconds));
      }
    }
    return boosts;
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

  /** Returns how long a container keeps its startup boost once its pod is ready. */
  Duration boostDuration(String container) {
    return boosts.getOrDefault(
        policies.containsKey(container) ? container : "*", boosts.getOrDefault("", Duration.ZERO));
  }

  Optional<Condition> condition(String type, boolean holds) {
    return conditions.stream()
        .filter(one -> one.type.equals(type) && one.holds == holds)
        .findFirst();
  }

  Vpa recommending(Map<String, Recommendation> other) {
    return new Vpa(
        object,
        target,
        mode,
        boosts,
        minReplicas,
        quickOomSeconds,
        evictionRequirements,
        policies,
        recommenders,
        other,
        conditions);
  }

  Vpa updating(Mode otherMode, Map<String, Duration> otherBoosts, OptionalLong otherQuickOom) {
    return new Vpa(
        object,
        target,
        otherMode,
        otherBoosts,
        minReplicas,
        otherQuickOom,
        evictionRequirements,
        policies,
        recommenders,
        recommendations,
        conditions);
  }

  boolean boosted() {
    return !boosts.isEmpty();
  }

  boolean isOff() {
    return mode == Mode.OFF;
  }

  /** Returns whether the admission controller considers it. */
  boolean admits() {
    return !isOff() || boosted();
  }

  /** Returns whether the updater brings running pods into line with it. */
  boolean updates() {
    return !isOff() && mode != Mode.INITIAL;
  }

  boolean resizesInPlace() {
    return mode == Mode.IN_PLACE || mode == Mode.IN_PLACE_OR_RECREATE;
  }
}
