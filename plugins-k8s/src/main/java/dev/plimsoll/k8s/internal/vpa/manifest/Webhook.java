package dev.plimsoll.k8s.internal.vpa.manifest;

import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;

/** What every release of VPA's admission controller refuses in a VPA that its schema allows. */
final class Webhook {
  private Webhook() {}

  static List<Problem> problems(Value spec) {
    List<Problem> problems = new ArrayList<>();
    Value minReplicas = spec.at("updatePolicy.minReplicas");
    if (minReplicas.integer().orElse(1) < 1) {
      problems.add(new Problem(minReplicas + " is not positive", "Set it to 1 or more."));
    }
    if (spec.get("recommenders").elements().size() > 1) {
      problems.add(new Problem("it names more than one recommender", "Keep one."));
    }
    checkBoost(spec, problems);
    for (Value policy : spec.at("resourcePolicy.containerPolicies").elements()) {
      if (policy.get("mode").text().equals("Off")
          && policy.get("controlledValues").text().equals("RequestsAndLimits")) {
        problems.add(
            new Problem(
                policy + " has mode Off and controlledValues RequestsAndLimits",
                "Remove controlledValues."));
      }
      checkBoost(policy, problems);
    }
    return problems;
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
