package dev.plimsoll.reports.internal.vpa;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.Map;
import java.util.Optional;

/** What Katalyst's own questions say of a pod that its VPA controls. */
record KatalystDetails(Resolvers resolvers, ObjectRef vpa, ObjectRef pod) {
  Fields fields() {
    Optional<Katalyst.Resources> resources = ask(new Katalyst.ResourcesOf(vpa));
    return new Fields()
        .put("workload", workload().map(Shapes::of))
        .put("enabled", enabled())
        .put("profile", ask(new Katalyst.ProfileOf(vpa)).map(Shapes::of))
        .put("recommendations", ask(new Katalyst.RecommendationsOf(vpa)).map(Shapes::references))
        .put("containerResources", resources.map(held -> targets(held.containers())))
        .put(
            "podResources",
            resources.map(held -> targets(held.pods().getOrDefault(pod.name(), Map.of()))))
        .put(
            "policies",
            resources.map(
                held ->
                    Maps.transformValues(
                        held.policies(),
                        policy ->
                            new Fields()
                                .put("minAllowed", ExplainedPod.of(policy.minAllowed()))
                                .put("maxAllowed", ExplainedPod.of(policy.maxAllowed()))
                                .put("controlledValues", policy.controlledValues())
                                .put("restartsOnResize", policy.restartsOnResize()))))
        .put("resizeResources", resize().map(Katalyst.Resize::resourcesAnnotation))
        .put("resizePolicy", resize().map(Katalyst.Resize::policyAnnotation))
        .put("caughtUp", ask(new Katalyst.HasCaughtUp(pod)));
  }

  void write(Page page) {
    page.line(
        "Workload:  "
            + workload().map(ObjectRef::toString).orElse("none")
            + ", VPA enabled: "
            + ExplainPage.yesOrNo(enabled()));
    page.line("Profile:   " + ask(new Katalyst.ProfileOf(vpa)).map(ObjectRef::name).orElse("none"));
    page.line(
        "Advice:    "
            + ask(new Katalyst.RecommendationsOf(vpa))
                .filter(refs -> !refs.isEmpty())
                .map(refs -> refs.stream().map(ObjectRef::toString).collect(joining(", ")))
                .orElse("no recommendation object"));
    resize()
        .ifPresent(
            resize ->
                page.line("Annotates: resizeResources=" + resize.resourcesAnnotation())
                    .line("           resizePolicy=" + resize.policyAnnotation()));
    page.line("Caught up: " + ExplainPage.yesOrNo(ask(new Katalyst.HasCaughtUp(pod))));
  }

  private Optional<ObjectRef> workload() {
    return ask(new Katalyst.WorkloadOf(vpa));
  }

  private Optional<Boolean> enabled() {
    return workload().flatMap(workload -> ask(new Katalyst.IsEnabled(workload)));
  }

  private Optional<Katalyst.Resize> resize() {
    return ask(new Katalyst.ResizeOf(vpa, pod));
  }

  private static Map<String, Fields> targets(Map<String, Katalyst.ContainerResources> entries) {
    return Maps.transformValues(entries, entry -> ExplainedPod.of(entry.toRequirements()));
  }

  private <A> Optional<A> ask(Question<A> question) {
    return resolvers.resolve(question).answer();
  }
}
