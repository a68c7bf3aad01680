package dev.plimsoll.k8s.vpa.internal.report;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What Katalyst's own questions say of a pod that its VPA controls. Each is asked once, so that
 * what is written is what the result was judged by.
 */
record KatalystDetails(
    Resolvers resolvers, ObjectRef vpa, ObjectRef pod, Map<Question<?>, Optional<?>> answers) {
  Fields fields() {
    Optional<Katalyst.Resources> resources = ask(new Katalyst.ResourcesOf(vpa));
    return new Fields()
        .put("workload", workload())
        .put("enabled", enabled())
        .put("profile", ask(new Katalyst.ProfileOf(vpa)))
        .put("recommendations", ask(new Katalyst.RecommendationsOf(vpa)))
        .put("containerResources", resources.map(held -> targets(held.containers())))
        .put(
            "podResources",
            resources.map(held -> targets(held.pods().getOrDefault(pod.name(), Map.of()))))
        .put(
            "policies",
            resources.map(held -> Maps.transformValues(held.policies(), KatalystDetails::fields)))
        .put("resizeResources", resize().map(Katalyst.Resize::resourcesAnnotation))
        .put("resizePolicy", resize().map(Katalyst.Resize::policyAnnotation))
        .put("caughtUp", ask(new Katalyst.HasCaughtUp(pod)));
  }

  private static Fields fields(Katalyst.Policy policy) {
    return new Fields()
        .put("minAllowed", policy.minAllowed())
        .put("maxAllowed", policy.maxAllowed())
        .put("controlledValues", policy.controlledValues())
        .put("restartsOnResize", policy.restartsOnResize());
  }

  /** Returns the same for a person. */
  List<String> lines() {
    List<ObjectRef> advice = ask(new Katalyst.RecommendationsOf(vpa)).orElse(List.of());
    List<String> lines = new ArrayList<>();
    lines.add(
        "Workload:  "
            + workload().map(ObjectRef::toString).orElse("none")
            + ", VPA enabled: "
            + yesOrNo(enabled()));
    lines.add("Profile:   " + ask(new Katalyst.ProfileOf(vpa)).map(ObjectRef::name).orElse("none"));
    lines.add(
        "Advice:    "
            + (advice.isEmpty()
                ? "no recommendation object"
                : advice.stream().map(ObjectRef::toString).collect(joining(", "))));
    resize()
        .ifPresent(
            resize -> {
              lines.add("Annotates: resizeResources=" + resize.resourcesAnnotation());
              lines.add("           resizePolicy=" + resize.policyAnnotation());
            });
    lines.add("Caught up: " + yesOrNo(ask(new Katalyst.HasCaughtUp(pod))));
    return lines;
  }

  static String yesOrNo(Optional<Boolean> answer) {
    return answer.map(yes -> yes ? "yes" : "no").orElse("not known");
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

  @SuppressWarnings("unchecked") // Each answer is under its own question.
  private <A> Optional<A> ask(Question<A> question) {
    return (Optional<A>)
        answers.computeIfAbsent(question, first -> resolvers.resolve(question).answer());
  }
}
