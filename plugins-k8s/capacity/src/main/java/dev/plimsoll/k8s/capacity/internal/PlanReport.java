package dev.plimsoll.k8s.capacity.internal;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.report.Excerpts;
import dev.plimsoll.k8s.model.report.NodeSurvey;
import dev.plimsoll.k8s.model.report.ScenarioFlags;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.toolkit.Names;
import dev.plimsoll.toolkit.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** {@code plimsoll plan}. */
public final class PlanReport {
  private static final Option<PlanOf.Loss> SURVIVE =
      Names.choice("survive", "Keep room to lose any one node, or any one zone.", PlanOf.Loss.NONE)
          .withLabel("node|zone");

  private static final Option<Integer> HEADROOM =
      Option.of(
              Setting.of(
                      "headroom",
                      "Keep this share of each pool's CPU and memory unrequested.",
                      PlanReport::percent)
                  .withDefault("0"))
          .withLabel("PERCENT");

  public static final Report REPORT =
      Report.named("plan", "Says which nodes can go or must be added, and what to change first.")
          .reads(Report.Source.OBJECTS)
          .is(Report.Trait.ALL_NAMESPACES, Report.Trait.WHOLE_CLUSTER, Report.Trait.ON_DEMAND)
          .partOf("nodes")
          .asks(PlanOf.class)
          .options(
              SURVIVE,
              HEADROOM,
              ScenarioFlags.WITH_VPA,
              ScenarioFlags.WITHOUT,
              ScenarioFlags.LOSE,
              ScenarioFlags.ADD_NODES)
          .example("", "The nodes that can go, and why the others cannot")
          .example("--with-vpa", "The same, once the autoscalers' proposals are adopted")
          .example("--survive zone --headroom 10", "With room to lose a zone, and a tenth free")
          .example("-f release.yaml --live", "How many nodes a release needs")
          .from(PlanReport::run);

  private PlanReport() {}

  private static int percent(String text) {
    String digits = text.strip().replaceFirst("%$", "");
    if (!digits.matches("\\d{1,2}") || Integer.parseInt(digits) > PlanOf.MOST_HEADROOM) {
      throw new IllegalArgumentException(
          '"' + text + "\" is not a whole percentage from 0 to " + PlanOf.MOST_HEADROOM);
    }
    return Integer.parseInt(digits);
  }

  private static Result run(Arguments arguments, ReportContext context) {
    NodeSurvey.requireNodes(arguments, context);
    Scenario scenario = ScenarioFlags.of(arguments, context);
    Resolution<Plan> answer =
        context.require(
            new PlanOf(scenario)
                .surviving(arguments.get(SURVIVE))
                .withHeadroom(arguments.get(HEADROOM))
                .withProgress(context::progress));
    Plan plan = answer.answer().orElseThrow(() -> refusal(answer.reasons().get(0)));
    answer.reasons().forEach(context::incomplete);
    List<String> commands = commands(plan, scenario, context.cluster());
    Table<Plan.Pool> pools =
        Table.of(plan.pools())
            .column("name", Unit.TEXT, Plan.Pool::name)
            .titled("POOL")
            .column("nodes", Unit.COUNT, Plan.Pool::nodes)
            .column("nodesAfter", Unit.COUNT, Plan.Pool::nodesAfter)
            .titled("AFTER")
            .column("lowerBound", Unit.COUNT, Plan.Pool::lowerBound);
    Fields json =
        new Fields()
            .put("pools", pools.asFields())
            .put("remove", plan.remove())
            .put("add", Lists.transform(plan.add(), PlanReport::json))
            .put(
                "kept",
                plan.kept().entrySet().stream()
                    .map(
                        node ->
                            new Fields().put("node", node.getKey()).put("reasons", node.getValue()))
                    .toList())
            .put("changes", Lists.transform(plan.changes(), PlanReport::json))
            .put("unhelped", Lists.transform(plan.unhelped(), PlanReport::json))
            .put("commands", commands)
            .put("cutShort", plan.isCutShort());
    PlanView view =
        new PlanView(
            plan,
            pools,
            commands,
            conditions(plan, scenario, context),
            context.cluster().kubectl().isPresent());
    return new Excerpts(context)
        .withPodNamespaces(Result.of(steps(plan)).withFields(json).withView(view::write));
  }

  private static PlimsollException refusal(Reason why) {
    return why.code().equals(ForecastOf.TOO_LARGE) || why.code().equals(PlanOf.NO_OTHER_ZONE)
        ? PlimsollException.invalidArgument(why.message())
        : why.toFailure();
  }

  /** The flat rows are only the nodes that can go, so that {@code -o name} names no other. */
  private static Table<String> steps(Plan plan) {
    return Table.of(plan.remove())
        .about(node -> ObjectRef.of(Kinds.NODE, "", node))
        .column("remove", Unit.TEXT, node -> node);
  }

  /**
   * All are cordoned first, so that no pod moves twice. Where the cluster's context is not known,
   * the commands fail until it is given, and do not fall to whichever is current.
   */
  private static List<String> commands(Plan plan, Scenario scenario, ClusterRef cluster) {
    if (plan.remove().isEmpty()) {
      return List.of();
    }
    String kubectl = cluster.kubectl().orElse("kubectl --context=\"${CONTEXT:?}\"");
    List<String> cordoned =
        Stream.concat(plan.remove().stream(), scenario.drained().stream()).toList();
    return Stream.concat(
            Stream.of(kubectl + " cordon -- " + Shell.join(cordoned)),
            plan.remove().stream()
                .map(node -> kubectl + " drain --ignore-daemonsets -- " + Shell.quote(node)))
        .toList();
  }

  /** Returns what has to have happened before the nodes are drained. */
  private static List<String> conditions(Plan plan, Scenario scenario, ReportContext context) {
    List<String> conditions = new ArrayList<>();
    if (!plan.add().isEmpty() || !scenario.added().isEmpty()) {
      conditions.add("the new nodes have joined");
    }
    if (context.beneathOverlays().isPresent()) {
      conditions.add("the files are applied");
    }
    if (scenario.adoptsProposals()) {
      conditions.add("the proposals are adopted");
    }
    return conditions;
  }

  private static Fields json(Plan.Addition some) {
    return new Fields()
        .put("like", some.like())
        .put("count", some.count())
        .put("pool", some.pool())
        .put("zone", some.zone());
  }

  private static Fields json(Plan.Change change) {
    return new Fields()
        .put("object", change.object())
        .putAll(Fields.of(change.reason()))
        .put("frees", change.frees());
  }

  private static Fields json(Plan.Trouble trouble) {
    return new Fields()
        .put("workload", trouble.workload())
        .put("pods", trouble.pods())
        .put("reasons", trouble.reasons());
  }
}
