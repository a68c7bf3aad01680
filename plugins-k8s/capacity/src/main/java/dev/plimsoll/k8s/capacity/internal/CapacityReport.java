package dev.plimsoll.k8s.capacity.internal;

import com.google.common.collect.Comparators;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.api.k8s.vpa.ProposedRequests;
import dev.plimsoll.k8s.model.report.Excerpts;
import dev.plimsoll.k8s.model.report.NodeRow;
import dev.plimsoll.k8s.model.report.NodeSurvey;
import dev.plimsoll.k8s.model.report.ScenarioFlags;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code plimsoll capacity}. It declares only the questions of {@code nodes}, since a server keeps
 * the fields of every declared question. An option that needs another question asks it before any
 * pod is read, so that pods are still listed once.
 */
public final class CapacityReport {
  private static final Option<Grouping> BY =
      Option.of(
              Setting.of(
                      "by",
                      "pool (the default), zone, node-label:KEY, namespace, workload or label:KEY.",
                      Grouping::parse)
                  .withDefault("pool"))
          .withLabel("GROUP")
          .withChoices(Grouping.CHOICES);

  public static final Report REPORT = declare();

  private CapacityReport() {}

  private static Report declare() {
    Report.Builder report =
        Report.named("capacity", "Shows the room by pool or by team, and whether nodes can go.")
            .reads(Report.Source.OBJECTS)
            .is(Report.Trait.ALL_NAMESPACES, Report.Trait.WHOLE_CLUSTER)
            .partOf("nodes")
            .asks(NodeSummaryOf.class)
            .asks(UsageOf.class)
            .options(
                BY,
                ScenarioFlags.WITH_VPA,
                ScenarioFlags.WITHOUT,
                ScenarioFlags.LOSE,
                ScenarioFlags.ADD_NODES,
                Option.SELECTOR,
                Option.NAMESPACE,
                NodeSurvey.USAGE)
            .failOn(Report.FailOn.NEVER)
            .example("", "Each pool's room, and the largest pod that still fits")
            .example(
                "--by label:team -o csv", "Each team's share in cores and GiB, for a spreadsheet")
            .example("--with-vpa", "What the autoscalers' recommendations would save")
            .example("--without worker-1,worker-2", "Whether these nodes' pods fit on the others")
            .example("--lose topology.kubernetes.io/zone=a", "What survives the outage of a zone")
            .example(
                "--add-nodes big-1=2 --without pool=old",
                "Whether two more nodes could stand in for a pool");
    PoolGauges.ALL.forEach(report::gauge);
    return report.from(CapacityReport::run);
  }

  private static Result run(Arguments arguments, ReportContext context) {
    Grouping by = arguments.get(BY);
    Optional<String> namespace = arguments.find(Option.NAMESPACE);
    boolean evacuates = arguments.has(ScenarioFlags.WITHOUT) || arguments.has(ScenarioFlags.LOSE);
    boolean grouped = !evacuates || arguments.has(BY);
    if (grouped && by.isOfNodes() && namespace.isPresent()) {
      throw PlimsollException.invalidArgument(
          "nodes hold the pods of every namespace; give -n with --by namespace, workload or"
              + " label:KEY");
    }
    if (!grouped && arguments.has(Option.SELECTOR)) {
      throw PlimsollException.invalidArgument(
          "--selector chooses the nodes of --by; --without and --lose take a selector of their"
              + " own");
    }
    Scenario scenario = ScenarioFlags.of(arguments, context);
    if (scenario.equals(Scenario.NONE) && !ScenarioFlags.hasRelease(context)) {
      return groups(arguments, context);
    }
    NodeSurvey.requireNodes(arguments, context);
    Forecast forecast = ScenarioFlags.forecast(scenario, context);
    Prospects prospects =
        Prospects.of(
            forecast,
            pod ->
                pod.cause() != Placement.Cause.WAITING && (evacuates || !pod.fits().orElse(false)),
            namespace);
    Fields nodes = new Fields().put("without", scenario.drained()).put("lost", scenario.lost());
    ProspectsView said = new ProspectsView(prospects);
    if (!grouped) {
      return new Excerpts(context)
          .withPodNamespaces(
              prospects.result(nodes).withView(view -> said.writeEvacuation(view, scenario)));
    }
    Result groups = groupsAfter(scenario, forecast, arguments, context);
    return groups
        .withFields(new Fields().putAll(groups.fields()).putAll(nodes).putAll(prospects.toJson()))
        .withSeverity(
            Comparators.max(groups.severity(), prospects.severity()),
            Stream.concat(groups.unjudged().stream(), prospects.unjudged().stream()).toList())
        .withView(
            view -> {
              groups.writeTo(view);
              said.writeTroubles(view);
            });
  }

  /**
   * Proposals have columns of their own, so the sums beside them are of the cluster without them.
   */
  private static Result groupsAfter(
      Scenario scenario, Forecast forecast, Arguments arguments, ReportContext context) {
    Scenario ofNodes = ScenarioFlags.ofNodes(arguments, context);
    return ofNodes.equals(Scenario.NONE)
        ? groups(arguments, context)
        : context.given(
            (ofNodes.equals(scenario) ? forecast : ScenarioFlags.forecast(ofNodes, context))
                .objects(),
            after -> groups(arguments, after));
  }

  private static Result groups(Arguments arguments, ReportContext context) {
    Grouping by = arguments.get(BY);
    Optional<String> namespace = arguments.find(Option.NAMESPACE);
    boolean withVpa = arguments.get(ScenarioFlags.WITH_VPA);
    Optional<Resolution<Map<ObjectRef, Map<String, Quantity>>>> proposals =
        withVpa ? Optional.of(context.resolve(new ProposedRequests())) : Optional.empty();
    proposals.ifPresent(asked -> asked.reasons().forEach(context::incomplete));

    NodeSurvey survey = NodeSurvey.start(arguments, context);
    PodGroups names = PodGroups.start(by, context);
    boolean withQuotas = by.kind() == Grouping.Kind.NAMESPACE;
    if (withQuotas) {
      NamespaceQuotas.lister(context).start();
    }
    List<KubeObject> nodes = context.selection().all(Kinds.NODE);
    List<NodeRow> rows = survey.summarise(nodes, withVpa || !by.isOfNodes());

    Grouper grouper = new Grouper(by, proposals);
    Groups groups =
        by.isOfNodes()
            ? grouper.ofNodes(nodes, rows)
            : grouper.ofPods(
                rows,
                one -> namespace.map(one::equals).orElse(true),
                names,
                withQuotas ? NamespaceQuotas.read(context) : Optional.empty());
    Table<GroupLine> table = groups.spreadsheet();
    boolean overflows = table.rows().stream().anyMatch(line -> line.overflows().orElse(false));
    int waiting = podsWithoutNode(context, namespace);
    Result result =
        Result.of(table)
            .withFields(groups.toJson().put("podsWithoutNode", waiting))
            .withView(new GroupsView(groups)::write)
            .withSeverity(
                overflows ? Severity.ERROR : Severity.NONE,
                groups.proposals() == Groups.Proposals.UNKNOWN
                    ? List.of("the autoscalers could not all be read")
                    : List.of());
    if (waiting > 0) {
      result =
          result.withWarning(
              "the sums leave out %s without a node; `capacity pending` says why"
                  .formatted(ProspectsView.count(waiting, "pod")));
    }
    return survey.withHints(by.isOfNodes() ? PoolGauges.addTo(result, groups) : result);
  }

  private static int podsWithoutNode(ReportContext context, Optional<String> namespace) {
    Lister pods =
        context.listers().lister(Kinds.POD, Projection.of("spec.nodeName", "status.phase"));
    return (int)
        pods.by(Index.NODE, "").stream()
            .filter(pod -> namespace.map(pod.namespace()::equals).orElse(true))
            .filter(pod -> pod.field("status.phase").scalar().orElse("Pending").equals("Pending"))
            .count();
  }
}
