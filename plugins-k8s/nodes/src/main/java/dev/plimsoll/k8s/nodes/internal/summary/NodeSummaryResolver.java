package dev.plimsoll.k8s.nodes.internal.summary;

import static dev.plimsoll.k8s.model.ResourceLists.amount;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.PodResourcesMemo;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.model.Taint;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.Resolvers;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Sums a node's pods when asked. The store's index by node is all that is kept current, so a change
 * costs one update of that, and a summary costs that node's pods.
 */
public final class NodeSummaryResolver implements Resolver<NodeSummaryOf, NodeSummary> {
  private static final List<String> ALWAYS =
      List.of(
          ResourceLists.CPU,
          ResourceLists.MEMORY,
          UsageSource.EPHEMERAL_STORAGE,
          UsageSource.STORAGE);
  private static final String PODS = "pods";

  private record Summary(
      String name,
      OptionalLong podCapacity,
      Map<String, Amounts> resources,
      List<Pod> pods,
      Optional<Boolean> ready,
      boolean schedulable,
      List<Taint> taints)
      implements NodeSummary {}

  private record Totals(
      Optional<Quantity> capacity,
      Optional<Quantity> allocatable,
      Quantity requests,
      Quantity limits,
      Optional<Quantity> used)
      implements NodeSummary.Amounts {}

  private record Share(
      ObjectRef ref,
      Map<String, Quantity> requests,
      Map<String, Quantity> limits,
      Map<String, Quantity> used,
      Map<String, Set<NodeSummary.Rule>> rules)
      implements NodeSummary.Pod {}

  /** It takes megabytes, so only the summaries that are under way keep it. */
  private volatile WeakReference<PodResourcesMemo> lastMemo = new WeakReference<>(null);

  private final Resolvers resolvers;
  private final AnyKind nodes;
  private final Lister pods;

  public NodeSummaryResolver(ResolverContext context) {
    resolvers = context;
    nodes =
        new AnyKind(
            context.listers(), kind -> NodeState.FIELDS.and(Projection.of("status.capacity")));
    nodes.lister(Kinds.NODE);
    pods =
        context
            .listers()
            .lister(Kinds.POD, PodResources.FIELDS.and(Projection.of("spec.nodeName")));
  }

  @Override
  public Resolution<NodeSummary> resolve(NodeSummaryOf question) {
    return nodes.with(ObjectRef.of(Kinds.NODE, "", question.node()), this::summarise);
  }

  private PodResourcesMemo memo() {
    PodResourcesMemo memo = lastMemo.get();
    if (memo == null) {
      memo = new PodResourcesMemo();
      lastMemo = new WeakReference<>(memo);
    }
    return memo;
  }

  private Resolution<NodeSummary> summarise(KubeObject node) {
    PodResourcesMemo memo = memo();
    Set<Reason> reasons = new LinkedHashSet<>();
    List<NodeSummary.Pod> shares =
        pods.by(Index.NODE, node.name()).stream()
            .flatMap(pod -> share(pod, node.name(), memo, reasons).stream())
            .toList();
    reasons.remove(UsageSource.NOT_ASKED);
    Map<String, Quantity> capacity =
        ResourceLists.inWholeUnits(ResourceLists.read(node.field("status.capacity")));
    NodeState state = NodeState.of(node);
    Map<String, Quantity> allocatable = state.allocatable();
    Map<String, Quantity> requests = total(shares, NodeSummary.Pod::requests);
    Map<String, Quantity> limits = total(shares, NodeSummary.Pod::limits);
    Map<String, Quantity> used = total(shares, NodeSummary.Pod::used);

    Map<String, NodeSummary.Amounts> resources = new LinkedHashMap<>();
    Stream<String> others =
        Stream.of(capacity, allocatable, requests, limits)
            .flatMap(list -> list.keySet().stream())
            .filter(name -> !name.equals(PODS))
            .sorted();
    Stream.concat(ALWAYS.stream(), others)
        .distinct()
        .forEach(
            name ->
                resources.put(
                    name,
                    new Totals(
                        Optional.ofNullable(capacity.get(name)),
                        Optional.ofNullable(allocatable.get(name)),
                        amount(requests, name),
                        amount(limits, name),
                        shares.isEmpty()
                            ? Optional.of(Quantity.ZERO)
                            : Optional.ofNullable(used.get(name)))));
    OptionalLong podCapacity =
        Stream.ofNullable(allocatable.get(PODS))
            .mapToLong(room -> room.amount().longValue())
            .findFirst();
    return Resolution.<NodeSummary>of(
            new Summary(
                node.name(),
                podCapacity,
                Collections.unmodifiableMap(resources),
                shares,
                state.ready(),
                !state.cordoned(),
                List.copyOf(state.taints())))
        .withReasons(List.copyOf(reasons));
  }

  private Optional<NodeSummary.Pod> share(
      KubeObject pod, String node, PodResourcesMemo memo, Set<Reason> reasons) {
    PodResources resources = PodResources.NONE;
    try {
      if (PodResources.isFinished(pod)) {
        return Optional.empty();
      }
      resources = memo.of(pod);
    } catch (MalformedException e) {
      reasons.add(Reason.malformed(pod, e.getMessage()));
    }
    Resolution<Map<String, Quantity>> usage = resolvers.resolve(new UsageOf(pod.ref(), node));
    reasons.addAll(usage.reasons());
    return Optional.of(
        new Share(
            pod.ref(),
            resources.requests(),
            resources.limits(),
            usage.answer().orElse(Map.of()),
            resources.rules()));
  }

  private static Map<String, Quantity> total(
      List<NodeSummary.Pod> pods, Function<NodeSummary.Pod, Map<String, Quantity>> side) {
    Map<String, Quantity> total = new HashMap<>();
    for (NodeSummary.Pod pod : pods) {
      side.apply(pod).forEach((resource, amount) -> total.merge(resource, amount, Quantity::plus));
    }
    return total;
  }
}
