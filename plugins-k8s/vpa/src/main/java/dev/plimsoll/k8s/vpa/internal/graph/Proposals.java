package dev.plimsoll.k8s.vpa.internal.graph;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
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

/** Counts each pod that a VPA would size as the scheduler would count it afterwards. */
record Proposals(Resolvers resolvers, AnyKind pods) {
  Resolution<Map<ObjectRef, Map<String, Quantity>>> of(Autoscaler... kinds) {
    Set<Reason> gaps = new LinkedHashSet<>();
    Set<ObjectRef> sized = new LinkedHashSet<>();
    for (Autoscaler kind : kinds) {
      for (KubeObject vpa : kind.vpas().all()) {
        ask(new PodsOfAutoscaler(vpa.ref()), gaps).ifPresent(sized::addAll);
      }
    }
    Map<ObjectRef, Map<String, Quantity>> requests = new HashMap<>();
    for (ObjectRef ref : sized) {
      ask(new ExplanationOf(ref), gaps)
          .flatMap(explained -> pods.get(ref).map(pod -> requestsAfter(pod, explained)))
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

  private static Map<String, Quantity> requestsAfter(KubeObject pod, Explanation explained) {
    Map<String, Requirements> changes = new HashMap<>();
    for (Explanation.Container container : explained.containers()) {
      container.proposed().ifPresent(proposed -> changes.put(container.name(), proposed));
    }
    PodShape after = PodShape.of(pod).with(changes);
    Map<String, Quantity> requests = new HashMap<>(after.total(Requirements::requests));
    requests.putAll(after.podLevel().requests());
    return Map.copyOf(
        ResourceLists.inWholeUnits(
            ResourceLists.sum(requests, ResourceLists.readStored(pod.field("spec.overhead")))));
  }
}
