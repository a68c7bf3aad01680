package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Why a VPA does not size some containers, in the recommender's own words where it has left any.
 */
final class Recommender {
  private static final String CONFIG_UNSUPPORTED = "ConfigUnsupported";
  private static final String CORRECT_IT =
      "Correct what that condition names; waiting will not help.";

  private Recommender() {}

  static List<Reason> gaps(Vpa vpa, PodShape pod) {
    List<Reason> reasons = new ArrayList<>();
    List<String> names = pod.containers().stream().map(PodShape.Container::name).toList();
    for (String name : names) {
      if (vpa.policy(name).off()) {
        reasons.add(
            Code.CONTAINER_MODE_OFF.because(
                "the policy of " + vpa.ref() + " for container " + name + " has mode Off",
                "Set that policy's mode to Auto."));
      }
    }
    if (names.stream().noneMatch(vpa.recommendations()::containsKey)
        && reasons.size() < names.size()) {
      reasons.add(noRecommendation(vpa));
    } else {
      unsupported(vpa).ifPresent(reasons::add);
    }
    return reasons;
  }

  /**
   * Returns the recommender's objection to a VPA, whose recommendation it then no longer renews.
   */
  static Optional<Reason> unsupported(Vpa vpa) {
    return vpa.condition(CONFIG_UNSUPPORTED, true)
        .map(
            condition ->
                Code.CONFIG_UNSUPPORTED.because(
                    "the recommender cannot work with " + vpa.ref() + quote(condition),
                    CORRECT_IT));
  }

  private static Reason noRecommendation(Vpa vpa) {
    String message = vpa.ref() + " has no recommendation for its pods' containers";
    Optional<Vpa.Condition> unsupported = vpa.condition(CONFIG_UNSUPPORTED, true);
    if (unsupported.isPresent()) {
      return Code.NO_RECOMMENDATION.because(message + quote(unsupported.get()), CORRECT_IT);
    }
    Optional<Vpa.Condition> noPods = vpa.condition("NoPodsMatched", true);
    if (noPods.isPresent()) {
      return Code.NO_RECOMMENDATION.because(
          message + quote(noPods.get()),
          "Check that the recommender may list these pods, and watches their namespace.");
    }
    return Code.NO_RECOMMENDATION.because(
        message
            + vpa.condition("FetchingHistory", true)
                .or(
                    () ->
                        vpa.condition("RecommendationProvided", false)
                            .filter(said -> !said.message().isEmpty()))
                .map(Recommender::quote)
                .orElse(""),
        vpa.recommenders().isEmpty()
            ? "Wait a few minutes, then check vpa-recommender and metrics-server."
            : "Check that a recommender named " + vpa.recommenders().get(0) + " is running.");
  }

  private static String quote(Vpa.Condition condition) {
    return "; its condition %s is %s%s"
        .formatted(
            condition.type(),
            condition.holds() ? "True" : "False",
            condition.message().isEmpty() ? "" : ": " + condition.message());
  }
}
