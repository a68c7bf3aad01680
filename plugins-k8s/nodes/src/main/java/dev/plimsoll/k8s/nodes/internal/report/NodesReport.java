package dev.plimsoll.k8s.nodes.internal.report;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.model.report.NodeRow;
import dev.plimsoll.k8s.model.report.NodeSurvey;
import dev.plimsoll.k8s.model.report.ScenarioFlags;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** {@code plimsoll nodes}: its declaration and its JSON. */
public final class NodesReport {
  private static final Option<String> NAME =
      Option.operand("name", "One node. Without it, all that -l leaves.")
          .withLabel("[NAME]")
          .naming(Kinds.NODE);
  private static final Option<Boolean> PODS =
      Option.flag("pods", "Show each pod, and the rule that set its request.");
  private static final Option<String> ORDER =
      Option.of(
              Setting.text(
                      "sort-by",
                      "name (the default), pods, or the fullest first by a resource: cpu,"
                          + " memory.limits, cpu.used.")
                  .withDefault("name"))
          .withLabel("FIELD")
          .withChoices(
              List.of(
                  "name",
                  "pods",
                  "cpu",
                  "cpu.limits",
                  "cpu.used",
                  "memory",
                  "memory.limits",
                  "memory.used"));

  public static final Report REPORT =
      Report.named("nodes", "Shows how full each node is.")
          .reads(Report.Source.OBJECTS)
          .is(Report.Trait.ALL_NAMESPACES)
          .asks(NodeSummaryOf.class)
          .asks(UsageOf.class)
          .options(NAME, PODS, ORDER, Option.SELECTOR, NodeSurvey.USAGE)
          .options(
              ScenarioFlags.WITH_VPA,
              ScenarioFlags.WITHOUT,
              ScenarioFlags.LOSE,
              ScenarioFlags.ADD_NODES)
          .gauge(
              Gauge.of("plimsoll_node_pods", "Pods that have not finished.", "pods", "node")
                  .from("nodes"))
          .gauge(amountGauge("allocatable"))
          .gauge(amountGauge("requests"))
          .gauge(amountGauge("limits"))
          .gauge(amountGauge("used"))
          .example("--sort-by memory", "Every node, the fullest in memory first")
          .example("worker-1 --pods", "One node's pods, and how each request was counted")
          .example("-L topology.kubernetes.io/zone", "Every node, with its zone")
          .from(NodesReport::run);

  private NodesReport() {}

  private static Gauge amountGauge(String figure) {
    return Gauge.of(
            "plimsoll_node_" + figure, "In cores, bytes or units.", figure, "node", "resource")
        .from("amounts");
  }

  private static Result run(Arguments arguments, ReportContext context) {
    Scenario scenario = ScenarioFlags.of(arguments, context);
    if (scenario.equals(Scenario.NONE)) {
      return survey(arguments, context);
    }
    Forecast forecast = ScenarioFlags.forecast(scenario, context);
    boolean troubled =
        forecast.pods().stream()
                .anyMatch(
                    pod -> pod.cause() != Placement.Cause.WAITING && !pod.fits().orElse(false))
            || forecast.findings().stream()
                .anyMatch(finding -> finding.severity() != Severity.NONE);
    return context
        .given(forecast.objects(), after -> survey(arguments, after))
        .withWarning(
            "this is one way in which the pods could be placed"
                + (troubled
                    ? ", and not all goes well; `capacity` with the same options says what does not"
                    : ""));
  }

  private static Result survey(Arguments arguments, ReportContext context) {
    NodeSurvey survey =
        arguments.all(NAME).size() == 1
            ? NodeSurvey.ofOneNode(arguments, context)
            : NodeSurvey.start(arguments, context);
    List<KubeObject> chosen =
        !arguments.has(NAME)
            ? context.selection().all(Kinds.NODE)
            : arguments.all(NAME).stream()
                .map(
                    name ->
                        context
                            .selection()
                            .named(Kinds.NODE, name.replaceFirst("^(no|nodes?)/", "")))
                .distinct()
                .toList();
    boolean withPods = arguments.get(PODS);
    List<NodeRow> nodes =
        new NodeOrder(arguments.get(ORDER)).sort(survey.summarise(chosen, withPods));
    Set<String> virtual =
        chosen.stream()
            .filter(node -> Pools.isVirtual(node.labels()))
            .map(KubeObject::name)
            .collect(toSet());
    NodeRow total =
        NodeRow.total(nodes.stream().filter(node -> !virtual.contains(node.name())).toList());
    Map<String, String> pools = new HashMap<>();
    chosen.forEach(node -> Pools.of(node.labels()).ifPresent(pool -> pools.put(node.name(), pool)));
    List<NodeLine> lines = NodeLine.of(nodes);
    Result result =
        Result.of(withPods ? PodLine.table(nodes) : NodeLine.table(lines))
            .withFields(
                new Fields()
                    .put(
                        "nodes",
                        Lists.transform(
                            nodes,
                            node ->
                                json(node, Optional.ofNullable(pools.get(node.name())), withPods)))
                    .put("total", figures(total)))
            .withView(new NodesView(nodes, total, withPods)::write)
            .withGaugeTable(
                "nodes",
                Table.of(nodes)
                    .column("node", Unit.TEXT, NodeRow::name)
                    .column("pods", Unit.COUNT, node -> node.ifKnown(node.podCount())))
            .withGaugeTable("amounts", NodeLine.gauges(lines));
    return survey.withHints(
        virtual.isEmpty() ? result : result.withWarning("virtual nodes are left out of the total"));
  }

  private static Fields json(NodeRow node, Optional<String> pool, boolean withPods) {
    Fields json =
        new Fields()
            .put("name", node.name())
            .put("pool", pool)
            .put("ready", node.ready())
            .put("schedulable", node.schedulable())
            .put("taints", Lists.transform(node.taints(), NodesReport::json))
            .putAll(figures(node))
            .put("reasons", node.reasons());
    return withPods ? json.put("pods", Lists.transform(node.pods(), pod -> json(node, pod))) : json;
  }

  private static Fields json(NodeSummary.Taint taint) {
    return new Fields()
        .put("key", taint.key())
        .put("value", Fields.unlessEmpty(taint.value()))
        .put("effect", taint.effect());
  }

  private static Fields json(NodeRow node, NodeSummary.Pod pod) {
    Fields resources = new Fields();
    node.resources()
        .keySet()
        .forEach(
            resource ->
                resources.put(
                    resource, PodLine.AMOUNTS.fieldsOf(new PodLine(node, pod, resource))));
    return Fields.of(pod.ref()).put("resources", resources);
  }

  private static Fields figures(NodeRow node) {
    Fields resources = new Fields();
    NodeLine.of(List.of(node))
        .forEach(line -> resources.put(line.resource(), NodeLine.AMOUNTS.fieldsOf(line)));
    return new Fields()
        .put("podCount", node.ifKnown(node.podCount()))
        .put("podCapacity", node.podCapacity())
        .put("podsWithoutUsage", node.ifKnown(node.podsWithoutUsage()))
        .put("partialUsage", new TreeSet<>(node.partlyUsed()))
        .put("resources", resources);
  }
}
