package dev.plimsoll.k8s.vpa.internal.manifest;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * What VPA's admission controller refuses, whatever its feature gates, in a VPA that its schema
 * allows.
 */
final class Webhook {
  private Webhook() {}

  static List<Problem> problems(Value spec) {
    List<Problem> problems = new ArrayList<>();
    Value update = spec.get("updatePolicy");
    if (update.isPresent() && !update.get("updateMode").isPresent()) {
      problems.add(new Problem(update + " has no updateMode", "Set one, such as Recreate."));
    }
    Value minReplicas = update.get("minReplicas");
    if (minReplicas.integer().orElse(1) < 1) {
      problems.add(new Problem(minReplicas + " is not positive", "Set it to 1 or more."));
    }
    if (spec.get("recommenders").elements().size() > 1) {
      problems.add(new Problem("it names more than one recommender", "Keep one."));
    }
    checkBoost(spec, problems);
    for (Value policy : spec.at("resourcePolicy.containerPolicies").elements()) {
      checkPolicy(policy, problems);
    }
    return problems;
  }

  private static void checkPolicy(Value policy, List<Problem> problems) {
    if (policy.get("containerName").text().isEmpty()) {
      problems.add(
          new Problem(policy + " has no containerName", "Set it to a container's name, or '*'."));
    }
    if (policy.get("mode").text().equals("Off")
        && policy.get("controlledValues").text().equals("RequestsAndLimits")) {
      problems.add(
          new Problem(
              policy + " has mode Off and controlledValues RequestsAndLimits",
              "Remove controlledValues."));
    }
    for (String bound : List.of("minAllowed", "maxAllowed")) {
      checkResolution(policy.at(bound + ".cpu"), 3, "millicores", problems);
      checkResolution(policy.at(bound + ".memory"), 0, "bytes", problems);
    }
    checkBoost(policy, problems);
  }

  /** Both {@code memory: 100m} and {@code memory: 0.1Gi} are fractions of a byte. */
  private static void checkResolution(
      Value bound, int decimals, String unit, List<Problem> problems) {
    if (Quantity.from(bound)
        .filter(given -> !given.equals(given.roundedUp(decimals)))
        .isPresent()) {
      problems.add(
          new Problem(
              bound + " is not a whole number of " + unit,
              "Write a whole number, such as 250m of cpu or 100Mi of memory."));
    }
  }

  /** The CRD says the same in CEL. */
  private static void checkBoost(Value owner, List<Problem> problems) {
    Value boost = owner.at("startupBoost.cpu");
    String type = boost.get("type").text();
    if (type.equals("Factor") != boost.get("factor").isPresent()
        || type.equals("Quantity") != boost.get("quantity").isPresent()) {
      problems.add(
          new Problem(
              boost + " does not have just the field that its type names",
              "Give type Factor a factor, or type Quantity a quantity."));
    }
  }
}
