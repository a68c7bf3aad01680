package dev.plimsoll.reports.internal.node;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import com.google.common.base.CaseFormat;
import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** The answer of {@code plimsoll nodes}, and its JSON. */
public final class NodesResult implements Result {
  /** Usage may take a request to each node. */
  private static final int AT_ONCE = 16;

  private final List<NodeRow> nodes;
  private final boolean withPods;
  private final List<SourceStatus> sources;

  private NodesResult(List<NodeRow> nodes, boolean withPods, List<SourceStatus> sources) {
    this.nodes = nodes;
    this.withPods = withPods;
    this.sources = sources;
  }

  public static NodesResult of(
      Cluster cluster, Optional<String> name, NodeOrder order, boolean withPods) {
    Lister pods = cluster.lister(Kinds.POD).start();
    if (cluster.offline() && cluster.lister(Kinds.NODE).all().isEmpty()) {
      throw new PlimsollException(
          INVALID_INPUT, "the files have no nodes; add the output of `kubectl get nodes -o json`");
    }
    List<KubeObject> chosen =
        name.map(one -> List.of(cluster.find(Kinds.NODE, one)))
            .orElseGet(() -> cluster.inScope(Kinds.NODE));
    List<Reason> gaps = new ArrayList<>();
    // Throws if pods cannot be listed, in which case no figure can be given.
    pods.all().stream()
        .filter(pod -> pod.defect().isPresent())
        .forEach(pod -> gaps.add(Reason.malformed(pod, pod.defect().orElseThrow())));
    cluster
        .listers()
        .namespace()
        .ifPresent(
            only ->
                gaps.add(
                    new Reason(
                        Reason.UNAVAILABLE,
                        "only the pods of namespace " + only + " are counted",
                        "")));

    List<NodeRow> nodes = order.sort(summarise(cluster, chosen, withPods));
    nodes.stream()
        .flatMap(node -> node.reasons().stream())
        .filter(reason -> !reason.code().equals(UsageOf.NO_USAGE))
        .forEach(gaps::add);
    return new NodesResult(nodes, withPods, cluster.sources(gaps));
  }

  private static List<NodeRow> summarise(
      Cluster cluster, List<KubeObject> nodes, boolean withPods) {
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      return nodes.stream()
          .map(
              node ->
                  CompletableFuture.supplyAsync(
                      () ->
                          NodeRow.of(
                              node.name(),
                              cluster.plimsoll().resolve(new NodeSummaryOf(node.name())),
                              withPods),
                      threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } finally {
      threads.shutdownNow();
    }
  }

  public List<NodeRow> rows() {
    return nodes;
  }

  @Override
  public List<SourceStatus> sources() {
    return sources;
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put(
            "nodes",
            Lists.transform(
                nodes,
                node -> {
                  Fields fields =
                      new Fields()
                          .put("name", node.name())
                          .putAll(figures(node))
                          .put("reasons", Shapes.reasons(node.reasons()));
                  return withPods
                      ? fields.put(
                          "pods",
                          Lists.transform(
                              node.pods(),
                              pod -> Shapes.of(pod.ref()).put("resources", resources(node, pod))))
                      : fields;
                }))
        .put("total", figures(NodeRow.total(nodes)));
  }

  private static Fields counts(NodeRow node) {
    boolean known = !node.resources().isEmpty() || node.reasons().isEmpty();
    return new Fields()
        .put("podCount", known ? node.podCount() : null)
        .put("podCapacity", node.podCapacity())
        .put("podsWithoutUsage", known ? node.podsWithoutUsage() : null);
  }

  private static Fields figures(NodeRow node) {
    Fields resources = new Fields();
    node.resources().forEach((name, amounts) -> resources.put(name, amounts(name, amounts)));
    return counts(node).put("resources", resources);
  }

  private static Fields amounts(String resource, NodeSummary.Amounts amounts) {
    ResourceUnit unit = ResourceUnit.of(resource);
    return new Fields()
        .put("unit", unit.label())
        .put("capacity", amounts.capacity().map(unit::exact))
        .put("allocatable", amounts.allocatable().map(unit::exact))
        .put("requests", unit.exact(amounts.requests()))
        .put("limits", unit.exact(amounts.limits()))
        .put("unrequested", amounts.unrequested().map(unit::exact))
        .put("used", amounts.used().map(unit::exact))
        .put("unused", amounts.unused().map(unit::exact));
  }

  private static Fields resources(NodeRow node, NodeSummary.Pod pod) {
    Fields resources = new Fields();
    node.resources().keySet().forEach(name -> resources.put(name, amounts(name, pod)));
    return resources;
  }

  private static Fields amounts(String resource, NodeSummary.Pod pod) {
    ResourceUnit unit = ResourceUnit.of(resource);
    return new Fields()
        .put("unit", unit.label())
        .put("requests", unit.exact(pod.requests().getOrDefault(resource, Quantity.ZERO)))
        .put("limits", unit.exact(pod.limits().getOrDefault(resource, Quantity.ZERO)))
        .put("used", Optional.ofNullable(pod.used().get(resource)).map(unit::exact))
        .put("rules", rules(pod, resource));
  }

  static List<String> rules(NodeSummary.Pod pod, String resource) {
    return pod.rules().getOrDefault(resource, Set.of()).stream()
        .sorted()
        .map(rule -> CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, rule.name()))
        .toList();
  }

  /** A line for each node and resource or, with {@code --pods}, for each pod and resource. */
  @Override
  public Csv csv() {
    List<Fields> rows = new ArrayList<>();
    for (NodeRow node : nodes) {
      Function<String, Fields> about =
          resource -> counts(node).put("node", node.name()).put("resource", resource);
      if (withPods) {
        node.pods()
            .forEach(
                pod ->
                    node.resources()
                        .keySet()
                        .forEach(
                            resource ->
                                rows.add(
                                    about
                                        .apply(resource)
                                        .putAll(Shapes.of(pod.ref()))
                                        .putAll(amounts(resource, pod))
                                        .put("rules", String.join(" ", rules(pod, resource))))));
      } else {
        node.resources()
            .forEach(
                (resource, amounts) ->
                    rows.add(about.apply(resource).putAll(amounts(resource, amounts))));
      }
    }
    return new Csv(
        withPods
            ? List.of(
                "node",
                "namespace",
                "name",
                "uid",
                "resource",
                "unit",
                "requests",
                "limits",
                "used",
                "rules")
            : List.of(
                "node",
                "podCount",
                "podsWithoutUsage",
                "resource",
                "unit",
                "capacity",
                "allocatable",
                "requests",
                "limits",
                "unrequested",
                "used",
                "unused"),
        rows);
  }

  @Override
  public void write(Page page) {
    new NodesPage(nodes, page).write();
  }
}
