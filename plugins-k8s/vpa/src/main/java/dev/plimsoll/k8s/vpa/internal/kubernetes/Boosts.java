package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static java.util.Comparator.naturalOrder;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The CPU that containers get while they start. The admission controller marks each boosted
 * container with an annotation that is named after it, so all annotations of pods have to be kept.
 * That begins only once a VPA has a boost. Thread-safe.
 */
final class Boosts {
  /** Upstream's spelling, and GKE's. */
  private static final List<String> PREFIXES =
      List.of("vpaCpuStartupBoost/", "vpaCPUStartupBoost/");

  /**
   * The boost of one pod.
   *
   * @param over whether the updater is due to take it back
   */
  record Boost(boolean over, Reason reason) {}

  private final Listers listers;
  private @Nullable Lister annotated;

  Boosts(Listers listers) {
    this.listers = listers;
  }

  Optional<Boost> of(KubeObject pod, PodShape shape, Vpa vpa, Instant now) {
    if (!vpa.boosted()) {
      return Optional.empty();
    }
    Optional<KubeObject> whole = annotated().get(pod.ref());
    return shape.containers().stream()
        .map(PodShape.Container::name)
        .filter(
            name ->
                PREFIXES.stream()
                    .anyMatch(
                        prefix ->
                            whole.flatMap(found -> found.annotation(prefix + name)).isPresent()))
        .map(vpa::boostDuration)
        .min(naturalOrder())
        .map(duration -> judge(pod, vpa, duration, now));
  }

  private static Boost judge(KubeObject pod, Vpa vpa, Duration duration, Instant now) {
    boolean over =
        Resize.condition(pod, "Ready")
            .map(ready -> Lenient.time(ready.get("lastTransitionTime")).orElse(Instant.EPOCH))
            .filter(since -> Duration.between(since, now).compareTo(duration) >= 0)
            .isPresent();
    String message =
        over
            ? "the startup boost of %s is over, so the updater takes its CPU back to %s, in place and never by eviction"
                .formatted(pod.ref(), vpa.isOff() ? "the template's" : "the recommendation")
            : "%s has a startup boost, and the updater leaves it alone until it has been ready for %d s"
                .formatted(pod.ref(), duration.toSeconds());
    return new Boost(over, Code.STARTUP_BOOST.because(message, ""));
  }

  private synchronized Lister annotated() {
    if (annotated == null) {
      annotated = listers.lister(Kinds.POD, Projection.of("metadata.annotations"));
    }
    return annotated;
  }
}
