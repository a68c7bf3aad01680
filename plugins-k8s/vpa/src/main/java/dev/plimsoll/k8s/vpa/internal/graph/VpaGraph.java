package dev.plimsoll.k8s.vpa.internal.graph;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.RulesOf;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.Explanation.Action;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.FindingsOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PatchOf;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.api.k8s.vpa.ProposedRequests;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.AuditRule;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Outcome;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.k8s.vpa.internal.katalyst.KatalystVpa;
import dev.plimsoll.k8s.vpa.internal.kubernetes.KubernetesVpa;
import dev.plimsoll.k8s.vpa.internal.kubernetes.NewPodRule;
import dev.plimsoll.k8s.vpa.internal.kubernetes.PolicyRule;
import dev.plimsoll.k8s.vpa.internal.kubernetes.SizingAtAdmission;
import dev.plimsoll.k8s.vpa.internal.kubernetes.SpecRule;
import dev.plimsoll.k8s.vpa.internal.kubernetes.TargetRule;
import dev.plimsoll.k8s.vpa.internal.manifest.ManifestRule;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Both kinds of VPA, and the pods and workloads that they link. A host has one, which every
 * question about VPAs shares. Where both kinds control a pod, Kubernetes' is given. A kind that
 * cannot be read spoils only its own part of an answer.
 */
public final class VpaGraph {
  private final Resolvers resolvers;
  private final AnyKind pods;
  private final KubernetesVpa kubernetes;
  private final KatalystVpa katalyst;
  private final ManifestRule manifests;

  private VpaGraph(ResolverContext context) {
    resolvers = context;
    manifests = new ManifestRule(context.listers());
    kubernetes = new KubernetesVpa(context);
    katalyst = new KatalystVpa(context, kubernetes::activeFor);
    pods =
        new AnyKind(
            context.listers(), kind -> KubernetesVpa.POD_FIELDS.and(KatalystVpa.POD_FIELDS));
    pods.lister(Kinds.POD);
  }

  /** A question that may reach {@code NodeFit}, which keeps its readings, is not stateless. */
  public static List<ResolverProvider<?, ?>> providers() {
    return List.of(
        provider(
                AutoscalerOf.class,
                (graph, question) -> graph.pods.with(question.pod(), graph::autoscalerOf))
            .stateless(),
        provider(
                PatchOf.class, (graph, question) -> graph.pods.with(question.pod(), graph::patchOf))
            .stateless(),
        provider(
            ExplanationOf.class,
            (graph, question) -> graph.pods.with(question.pod(), graph::explain)),
        provider(PodsOfAutoscaler.class, (graph, question) -> graph.podsOf(question.autoscaler()))
            .stateless(),
        provider(
            ProposedRequests.class,
            (graph, question) ->
                new Proposals(graph.resolvers, graph.pods)
                    .requests(graph.kubernetes, graph.katalyst)),
        ResolverProvider.of(RulesOf.class, VpaGraph::simulationRules),
        provider(
            AuditOf.class,
            (graph, question) ->
                new Auditor(graph.resolvers, question.selector())
                    .run(graph.kubernetes, graph.katalyst)),
        rule(AutoscalerOf.VPA, graph -> graph.manifests),
        rule(AutoscalerOf.VPA, graph -> new SpecRule(graph.kubernetes)),
        rule(AutoscalerOf.VPA, graph -> new TargetRule(graph.kubernetes)),
        rule(AutoscalerOf.VPA, graph -> new PolicyRule(graph.kubernetes)),
        rule(AutoscalerOf.VPA, graph -> new NewPodRule(graph.kubernetes)),
        rule(Katalyst.VPA, graph -> graph.manifests),
        rule(Katalyst.VPA, graph -> graph.katalyst::audit));
  }

  /** Declares what the audit reads, for a resolver that will ask for one. */
  public static void declare(ResolverContext context) {
    context.shared(VpaGraph.class, VpaGraph::new);
  }

  private static <Q extends Question<A>, A> ResolverProvider<Q, A> provider(
      Class<Q> type, BiFunction<VpaGraph, Q, Resolution<A>> answer) {
    return ResolverProvider.of(
        type,
        context -> {
          VpaGraph graph = context.shared(VpaGraph.class, VpaGraph::new);
          return question -> answer.apply(graph, question);
        });
  }

  /** Like {@link ResolverProvider#rule}, for a rule that also says which checks it had to skip. */
  private static ResolverProvider<FindingsOf, List<Audit.Finding>> rule(
      ResourceKind kind, Function<VpaGraph, AuditRule> factory) {
    return ResolverProvider.of(
        FindingsOf.class,
        context -> {
          AuditRule rule = factory.apply(context.shared(VpaGraph.class, VpaGraph::new));
          return question -> {
            Findings findings = new Findings();
            Resolution<?> failure = Resolution.pass();
            try {
              if (question.autoscaler().ref().resourceKind().anyVersion().equals(kind)) {
                rule.check(question.autoscaler(), findings);
              }
            } catch (PlimsollException e) {
              failure = Resolution.none(Reason.of(e));
            }
            Resolution<List<Audit.Finding>> rest = context.next(question);
            return findings
                .toResolution()
                .map(
                    own ->
                        Stream.concat(own.stream(), rest.answer().orElse(List.of()).stream())
                            .toList())
                .withReasonsOf(failure)
                .withReasonsOf(rest);
          };
        });
  }

  /** Only a scenario that adopts proposals needs the graph, and so has its fields kept. */
  private static Resolver<RulesOf, List<SimulationRule>> simulationRules(ResolverContext context) {
    SizingAtAdmission sizing = new SizingAtAdmission(context);
    return question -> {
      boolean adopts = question.scenario().adoptsProposals();
      Resolution<List<SimulationRule>> own = Resolution.of(List.of());
      if (adopts) {
        VpaGraph graph = context.shared(VpaGraph.class, VpaGraph::new);
        own = new Proposals(graph.resolvers, graph.pods).asRule(graph.kubernetes, graph.katalyst);
      }
      Resolution<List<SimulationRule>> rest = context.next(question);
      return own.map(
              rules ->
                  Stream.of(rules, List.of(sizing.rule(adopts)), rest.answer().orElse(List.of()))
                      .<SimulationRule>flatMap(List::stream)
                      .toList())
          .withReasonsOf(rest);
    };
  }

  private Resolution<ObjectRef> autoscalerOf(KubeObject pod) {
    Resolution<ObjectRef> first = contained(() -> kubernetes.autoscalerOf(pod));
    Resolution<ObjectRef> second = contained(() -> katalyst.autoscalerOf(pod));
    return first
        .answer()
        .or(second::answer)
        .map(Resolution::of)
        .orElseGet(Resolution::pass)
        .withReasonsOf(reasons(pod, first, second, first.answer(), second.answer()));
  }

  private Resolution<String> patchOf(KubeObject pod) {
    Resolution<String> patch = kubernetes.patchOf(pod);
    return patch.isPass() ? Resolution.none(noAutoscaler(pod)) : patch;
  }

  private Resolution<Explanation> explain(KubeObject pod) {
    Resolution<Outcome> first = contained(() -> kubernetes.explain(pod));
    Resolution<Outcome> second = contained(() -> katalyst.explain(pod));
    Optional<ObjectRef> controlling = first.answer().flatMap(Outcome::autoscaler);
    Resolution<?> why =
        reasons(pod, first, second, controlling, second.answer().flatMap(Outcome::autoscaler));
    boolean unknown =
        why.reasons().stream()
            .anyMatch(reason -> reason.isFailure() || Code.DEFINITION_MISSING.is(reason));
    Outcome outcome =
        (controlling.isPresent() ? first.answer() : second.answer().or(first::answer))
            .orElseGet(
                () -> Outcome.untouched(PodShape.of(pod), unknown ? Action.UNKNOWN : Action.NONE));
    return Resolution.<Explanation>of(outcome.assuming(kubernetes.assumptions()))
        .withReasonsOf(why);
  }

  private Resolution<?> reasons(
      KubeObject pod,
      Resolution<?> first,
      Resolution<?> second,
      Optional<ObjectRef> ofKubernetes,
      Optional<ObjectRef> ofKatalyst) {
    List<Reason> general = new ArrayList<>();
    pod.defect().ifPresent(defect -> general.add(Reason.malformed(pod, defect)));
    if (ofKubernetes.isPresent() && ofKatalyst.isPresent()) {
      general.add(KatalystVpa.conflict(ofKubernetes.get(), ofKatalyst.get()));
    }
    // Once one kind controls the pod, why the other does not matters only if it could not be read.
    Resolution<?> all =
        Resolution.pass()
            .withReasons(general)
            .withReasonsOf(
                first.keepingReasons(
                    reason -> ofKatalyst.isEmpty() || !Code.NO_CONTROLLER.is(reason)))
            .withReasonsOf(
                second.keepingReasons(reason -> ofKubernetes.isEmpty() || reason.isFailure()))
            .keepingReasons(eachOnce -> true);
    return all.reasons().isEmpty() && ofKubernetes.isEmpty() && ofKatalyst.isEmpty()
        ? Resolution.none(noAutoscaler(pod))
        : all;
  }

  private Reason noAutoscaler(KubeObject pod) {
    Optional<ObjectRef> top = contained(() -> kubernetes.targetFor(pod)).answer();
    return Code.NO_AUTOSCALER.because(
        "no VPA targets an owner of " + pod.ref(),
        top.map(workload -> "Create a VerticalPodAutoscaler with " + Target.spell(workload))
            .orElse("Run the pod from a workload that VPA can scale."));
  }

  private Resolution<List<ObjectRef>> podsOf(ObjectRef vpa) {
    return (vpa.resourceKind().anyVersion().equals(Katalyst.VPA) ? katalyst : kubernetes)
        .podsOf(vpa);
  }

  /** Turns a failure to read a type into the reason why there is no answer. */
  static <A> Resolution<A> contained(Supplier<Resolution<A>> part) {
    try {
      return part.get();
    } catch (PlimsollException e) {
      return Resolution.none(Reason.of(e));
    }
  }
}
