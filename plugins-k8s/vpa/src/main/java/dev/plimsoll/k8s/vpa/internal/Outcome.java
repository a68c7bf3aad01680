package dev.plimsoll.k8s.vpa.internal;

import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.Explanation.Action;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one autoscaler makes of a pod, or what is known of a pod that none controls. */
public record Outcome(
    Optional<ObjectRef> autoscaler,
    Optional<ObjectRef> previewOf,
    List<Container> containers,
    Optional<Boolean> inPlaceAllowed,
    Action action,
    Map<String, String> assumptions)
    implements Explanation {
  private record Sizes(String name, Requirements current, Optional<Requirements> proposed)
      implements Container {}

  public static Outcome untouched(PodShape pod, Action action) {
    return new Outcome(
        Optional.empty(),
        Optional.empty(),
        pod.containers().stream()
            .<Container>map(c -> new Sizes(c.name(), c.current(), Optional.empty()))
            .toList(),
        Optional.empty(),
        action,
        Map.of());
  }

  public static Outcome proposed(
      ObjectRef vpa, boolean controls, PodShape after, boolean inPlaceAllowed, Action action) {
    return new Outcome(
        Optional.of(vpa).filter(any -> controls),
        Optional.of(vpa).filter(any -> !controls),
        after.containers().stream()
            .<Container>map(c -> new Sizes(c.name(), c.current(), Optional.of(c.spec())))
            .toList(),
        Optional.of(inPlaceAllowed),
        action,
        Map.of());
  }

  public Outcome assuming(Map<String, String> settings) {
    return new Outcome(autoscaler, previewOf, containers, inPlaceAllowed, action, settings);
  }
}
