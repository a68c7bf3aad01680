package dev.plimsoll.k8s.vpa.internal.graph;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Autoscaler;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Finds what every VPA proposes for each of its pods, whatever its mode. */
record Proposals(Resolvers resolvers, AnyKind pods) {
  /** Counts each pod as the scheduler would afterwards. */
  Resolution<Map<ObjectRef, Map<String, Quantity>>> requests(Autoscaler... kinds) {
    return of((pod, changes) -> PodShape.of(pod).with(changes).requests(), kinds);
  }

  /** Returns the rule by which a scenario adopts them. */
  Resolution<List<SimulationRule>> asRule(Autoscaler... kinds) {
    return of((pod, changes) -> changes, kinds)
        .map(
            byPod ->
                List.of(
                    new Adopted(
                        byPod.entrySet().stream()
                            .collect(
                                toMap(
                                    one -> List.of(one.getKey().namespace(), one.getKey().name()),
                                    Map.Entry::getValue)))));
  }

  private record Adopted(Map<List<String>, Map<String, Requirements>> byName)
      implements SimulationRule {
    @Override
    public Map<String, Requirements> proposalFor(Candidate pod) {
      return byName.getOrDefault(List.of(pod.namespace(), pod.name()), Map.of());
    }
  }

  private <T> Resolution<Map<ObjectRef, T>> of(
      BiFunction<KubeObject, Map<String, Requirements>, T> figure, Autoscaler... kinds) {
    Set<Reason> gaps = new LinkedHashSet<>();
    Set<ObjectRef> sized = new LinkedHashSet<>();
    for (Autoscaler kind : kinds) {
      for (KubeObject vpa : kind.vpas().all()) {
        ask(new PodsOfAutoscaler(vpa.ref()), gaps).ifPresent(sized::addAll);
      }
    }
    Map<ObjectRef, T> requests = new HashMap<>();
    for (ObjectRef ref : sized) {
      ask(new ExplanationOf(ref), gaps)
          .flatMap(explained -> pods.get(ref).map(pod -> figure.apply(pod, changesIn(explained))))
          .ifPresent(proposed -> requests.put(ref, proposed));
    }
    return Resolution.of(Collections.unmodifiableMap(requests)).withReasons(List.copyOf(gaps));
  }

  /** Keeps only the reasons that mean that a proposal may be missing. */
  private <A> Optional<A> ask(Question<A> question, Set<Reason> gaps) {
    Resolution<A> resolution = resolvers.resolve(question);
    resolution.reasons().stream()
        .filter(
            reason ->
                reason.isFailure()
                    || reason.code().equals(Reason.MALFORMED)
                    || Code.DEFINITION_MISSING.is(reason))
        .forEach(gaps::add);
    return resolution.answer();
  }

  private static Map<String, Requirements> changesIn(Explanation explained) {
    Map<String, Requirements> changes = new HashMap<>();
    for (Explanation.Container container : explained.containers()) {
      container.proposed().ifPresent(proposed -> changes.put(container.name(), proposed));
    }
    return changes;
  }
}
