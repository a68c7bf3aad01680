package dev.plimsoll.reports.internal.vpa;

import com.google.common.base.CaseFormat;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/** One pod's explanation, and its JSON. It is made as it is written, so that none need be kept. */
record ExplainedPod(
    ObjectRef pod,
    List<ObjectRef> owners,
    Optional<Explanation> explanation,
    List<Reason> reasons,
    Optional<KatalystDetails> katalyst) {
  static ExplainedPod of(Resolvers resolvers, ObjectRef pod) {
    Resolution<Explanation> explained = resolvers.resolve(new ExplanationOf(pod));
    Optional<KatalystDetails> katalyst =
        explained
            .answer()
            .flatMap(Explanation::autoscaler)
            .filter(vpa -> vpa.resourceKind().anyVersion().equals(Katalyst.VPA))
            .map(vpa -> new KatalystDetails(resolvers, vpa, pod));
    return new ExplainedPod(
        pod,
        resolvers.resolve(new OwnersOf(pod)).answer().orElse(List.of()),
        explained.answer(),
        explained.reasons(),
        katalyst);
  }

  Optional<ObjectRef> autoscaler() {
    return explanation.flatMap(Explanation::autoscaler);
  }

  List<Explanation.Container> containers() {
    return explanation.map(Explanation::containers).orElse(List.of());
  }

  String action() {
    return CaseFormat.UPPER_UNDERSCORE.to(
        CaseFormat.LOWER_CAMEL,
        explanation.map(Explanation::action).orElse(Explanation.Action.UNKNOWN).name());
  }

  Fields fields() {
    Fields fields =
        Shapes.of(pod)
            .put("owners", Shapes.references(owners))
            .put("autoscaler", autoscaler().map(Shapes::of))
            .put("previewOf", explanation.flatMap(Explanation::previewOf).map(Shapes::of))
            .put(
                "containers",
                Lists.transform(
                    containers(),
                    container ->
                        new Fields()
                            .put("name", container.name())
                            .put("current", of(container.current()))
                            .put("proposed", container.proposed().map(ExplainedPod::of))))
            .put("inPlaceAllowed", explanation.flatMap(Explanation::inPlaceAllowed))
            .put("action", action())
            .put("reasons", Shapes.reasons(reasons));
    return katalyst.map(details -> fields.put("katalyst", details.fields())).orElse(fields);
  }

  Fields flat() {
    return Shapes.of(pod)
        .put("autoscalerKind", autoscaler().map(ObjectRef::kind))
        .put("autoscaler", autoscaler().map(ObjectRef::name))
        .put("inPlaceAllowed", explanation.flatMap(Explanation::inPlaceAllowed))
        .put("action", action())
        .put("changes", changes())
        .put("reasons", Shapes.codes(reasons));
  }

  /** Sums up the requests that would change. */
  String changes() {
    StringJoiner changes = new StringJoiner(", ");
    containers()
        .forEach(
            container ->
                container
                    .proposed()
                    .ifPresent(
                        proposed ->
                            proposed
                                .requests()
                                .forEach(
                                    (resource, amount) -> {
                                      Quantity now = container.current().requests().get(resource);
                                      if (!amount.equals(now)) {
                                        changes.add(
                                            container.name()
                                                + " "
                                                + resource
                                                + " "
                                                + Objects.toString(now, "none")
                                                + " → "
                                                + amount);
                                      }
                                    })));
    return changes.toString();
  }

  static Fields of(Requirements resources) {
    return new Fields()
        .put("requests", of(resources.requests()))
        .put("limits", of(resources.limits()));
  }

  static Map<String, String> of(Map<String, Quantity> amounts) {
    return Maps.transformValues(amounts, Quantity::toString);
  }
}
