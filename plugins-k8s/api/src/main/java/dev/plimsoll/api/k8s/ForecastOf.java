package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.resolver.Question;

/**
 * Asks what admission, the controllers, eviction and the scheduler would make of a scenario. The
 * first time that it is asked, the host starts to keep the fields of pods that scheduling reads.
 *
 * @param scenario the changes to try
 */
public record ForecastOf(Scenario scenario) implements Question<Forecast> {
  /** The most pods that a scenario may make, which is what Kubernetes supports in a cluster. */
  public static final int MOST_PODS = 150_000;

  /** The most nodes that it may add, which is what Kubernetes supports too. */
  public static final int MOST_NODES = 5_000;

  /** There is no answer, since the scenario is past one of those limits. */
  public static final String TOO_LARGE = "TooLarge";
}
