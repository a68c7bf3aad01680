package dev.plimsoll.k8s.vpa.internal.report;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.k8s.model.report.Excerpts;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** One pod's explanation, and its JSON. */
record ExplainedPod(
    ObjectRef pod,
    List<ObjectRef> owners,
    Optional<ObjectRef> missingOwner,
    Optional<Explanation> explanation,
    List<Reason> reasons,
    Optional<KatalystDetails> katalyst) {
  static ExplainedPod of(ReportContext context, ObjectRef pod) {
    Resolution<Explanation> explained = context.resolve(new ExplanationOf(pod));
    Optional<KatalystDetails> katalyst =
        explained
            .answer()
            .flatMap(Explanation::autoscaler)
            .filter(vpa -> vpa.resourceKind().anyVersion().equals(Katalyst.VPA))
            .map(vpa -> new KatalystDetails(context, vpa, pod, new ConcurrentHashMap<>()));
    Resolution<List<ObjectRef>> chain = context.resolve(new OwnersOf(pod));
    List<ObjectRef> owners = chain.answer().orElse(List.of());
    boolean broken =
        chain.reasons().stream().anyMatch(reason -> reason.code().equals(OwnersOf.OWNER_MISSING));
    return new ExplainedPod(
        pod,
        owners,
        broken ? new Excerpts(context).missingOwner(pod, owners) : Optional.empty(),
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

  Explanation.Action action() {
    return explanation.map(Explanation::action).orElse(Explanation.Action.UNKNOWN);
  }

  Optional<ObjectRef> previewOf() {
    return explanation.flatMap(Explanation::previewOf);
  }

  Optional<Boolean> inPlaceAllowed() {
    return explanation.flatMap(Explanation::inPlaceAllowed);
  }

  /** Returns what is equal for two pods if the answer is the same but for their names. */
  List<Object> sameness() {
    return List.of(
        pod.namespace(),
        owners,
        missingOwner,
        autoscaler(),
        previewOf(),
        action(),
        inPlaceAllowed(),
        containers().stream()
            .map(container -> List.of(container.name(), container.current(), container.proposed()))
            .toList(),
        reasons.stream().map(Reason::code).toList(),
        katalyst.map(KatalystDetails::lines));
  }

  Fields fields() {
    Fields fields =
        Fields.of(pod)
            .put("owners", owners)
            .put("missingOwner", missingOwner)
            .put("autoscaler", autoscaler())
            .put("previewOf", previewOf())
            .put("containers", Lists.transform(containers(), ExplainedPod::of))
            .put("inPlaceAllowed", inPlaceAllowed())
            .put("action", action())
            .put("reasons", reasons);
    return katalyst.map(details -> fields.put("katalyst", details.fields())).orElse(fields);
  }

  /** Sums up the requests that would change. */
  String changes() {
    StringJoiner changes = new StringJoiner(", ");
    for (Explanation.Container container : containers()) {
      container
          .proposed()
          .orElse(Requirements.NONE)
          .requests()
          .forEach(
              (resource, amount) -> {
                Quantity now = container.current().requests().get(resource);
                if (!amount.equals(now)) {
                  ResourceUnit unit = ResourceUnit.of(resource);
                  changes.add(
                      "%s %s %s → %s"
                          .formatted(
                              container.name(),
                              resource,
                              now == null ? "none" : unit.human(now),
                              unit.human(amount)));
                }
              });
    }
    return changes.toString();
  }

  private static Fields of(Explanation.Container container) {
    return new Fields()
        .put("name", container.name())
        .put("current", of(container.current()))
        .put("proposed", container.proposed().map(ExplainedPod::of));
  }

  static Fields of(Requirements resources) {
    return new Fields().put("requests", resources.requests()).put("limits", resources.limits());
  }
}
