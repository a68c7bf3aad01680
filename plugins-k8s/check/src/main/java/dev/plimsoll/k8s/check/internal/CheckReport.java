package dev.plimsoll.k8s.check.internal;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.report.Review;
import dev.plimsoll.k8s.model.report.ScenarioFlags;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import dev.plimsoll.toolkit.Names;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** {@code plimsoll check}. */
public final class CheckReport {
  private static final Option<Boolean> NEW =
      Option.flag(
          "new",
          "Keep only what the change brings or makes worse: the files with --live, or else the"
              + " scenario.");

  public static final Report REPORT =
      Report.named(
              "check",
              "Finds what is broken or about to break, worst first, and exits 1 on an error.")
          .reads(Report.Source.OBJECTS)
          .asks(HealthOf.class)
          .is(
              Report.Trait.ALL_NAMESPACES,
              Report.Trait.WHOLE_CLUSTER,
              Report.Trait.NARROWS,
              Report.Trait.OPTIONAL_STORAGE,
              Report.Trait.DIAGNOSTICS)
          .options(NEW, Review.IGNORE, Option.NAMESPACE, Option.TOP)
          .options(
              ScenarioFlags.WITH_VPA,
              ScenarioFlags.WITHOUT,
              ScenarioFlags.LOSE,
              ScenarioFlags.ADD_NODES)
          .failOn(Report.FailOn.ERROR)
          .gauge(
              Gauge.of(
                      "plimsoll_check_findings",
                      "Findings of the last check.",
                      "count",
                      "code",
                      "severity")
                  .from("findings"))
          .example("", "Everything that is wrong, in every namespace")
          .example("-f - --live --new -o github", "What a change, on standard input, would break")
          .example(
              "--lose topology.kubernetes.io/zone=a --new", "What the loss of a zone would break")
          .from(CheckReport::run);

  /** The worse of two findings on one thing is the greater. */
  private static final Comparator<Check.Finding> HARM =
      comparing(Check.Finding::severity).thenComparingInt(finding -> finding.pods().orElse(0));

  private CheckReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    // This throws if the source itself is at fault, with the exit status that goes with that.
    context.listers().types();
    String namespace = arguments.find(Option.NAMESPACE).or(context.listers()::namespace).orElse("");
    HealthOf question = new HealthOf(ScenarioFlags.of(arguments, context), namespace);
    if (arguments.get(NEW)
        && context.beneathOverlays().isEmpty()
        && question.scenario().equals(Scenario.NONE)) {
      throw PlimsollException.invalidArgument(
          "--new needs a change to judge: -f with --live, --lose, --without, --add-nodes or"
              + " --with-vpa");
    }
    Set<Reason> skipped = new LinkedHashSet<>();
    List<Check> checks = ask(context, question, skipped);
    context
        .listers()
        .namespace()
        .filter(only -> !arguments.has(Option.NAMESPACE))
        .ifPresent(
            only ->
                skipped.add(
                    new Reason(Reason.UNAVAILABLE, "only namespace " + only + " is read", "")));
    if (checks.stream().allMatch(check -> check.count() == 0 && check.findings().isEmpty())) {
      Optional<Reason> failure = skipped.stream().filter(Reason::isFailure).findFirst();
      if (failure.isPresent()) {
        throw failure.get().toFailure();
      }
    }
    skipped.stream().filter(CheckReport::isGap).forEach(context::incomplete);
    Map<Check.Key, Check.Finding> findings = byKey(checks, question);
    if (arguments.get(NEW)) {
      Map<Check.Key, Check.Finding> before = before(question, context);
      findings
          .values()
          .removeIf(
              now ->
                  before.containsKey(now.key()) && HARM.compare(now, before.get(now.key())) <= 0);
    }
    Review review = new Review(arguments, context);
    findings.replaceAll(
        (key, finding) -> finding.at(review.objectOf(alone(finding)).flatMap(KubeObject::origin)));
    Set<Check.Key> silenced =
        Set.copyOf(
            Maps.filterValues(findings, finding -> review.isSilenced(alone(finding))).keySet());
    Predicate<Check.Finding> hidden =
        finding -> silenced.contains(finding.key()) || review.isIgnored(finding.reason());
    List<RootCause> causes =
        RootCause.of(findings, hidden).stream()
            .filter(cause -> !hidden.test(cause.finding()))
            .toList();
    return result(
        new CheckView(
            causes,
            checks,
            List.copyOf(skipped),
            silenced.size(),
            arguments.get(NEW),
            namespace,
            context.cluster()),
        arguments);
  }

  static boolean isGap(Reason skipped) {
    return skipped.isFailure() || skipped.code().equals(Reason.MALFORMED);
  }

  private static Diagnostic alone(Check.Finding finding) {
    return new RootCause(finding, List.of()).diagnostic();
  }

  private static List<Check> ask(Resolvers cluster, HealthOf question, Set<Reason> skipped) {
    Resolution<List<Check>> answer = cluster.resolve(question);
    List<Check> checks = answer.answer().orElse(List.of());
    skipped.addAll(answer.reasons());
    checks.forEach(check -> skipped.addAll(check.skipped()));
    return checks;
  }

  /** Files are compared with the cluster in the same scenario, and a scenario alone with none. */
  private static Map<Check.Key, Check.Finding> before(HealthOf question, ReportContext context) {
    Optional<Resolvers> beneath = context.beneathOverlays();
    HealthOf unchanged =
        beneath.isPresent() ? question : new HealthOf(Scenario.NONE, question.namespace());
    return byKey(ask(beneath.orElse(context), unchanged, new HashSet<>()), question);
  }

  private static Map<Check.Key, Check.Finding> byKey(List<Check> checks, HealthOf question) {
    Map<Check.Key, Check.Finding> findings = new LinkedHashMap<>();
    checks.stream()
        .flatMap(check -> check.findings().stream())
        .filter(finding -> finding.severity() != Severity.NONE && question.covers(finding.object()))
        .forEach(finding -> findings.merge(finding.key(), finding, BinaryOperator.maxBy(HARM)));
    return findings;
  }

  private static Result result(CheckView view, Arguments arguments) {
    Table<RootCause> all =
        Review.table(view.causes(), RootCause::diagnostic)
            .column("pods", Unit.COUNT, RootCause::pods)
            .column("command", Unit.TEXT, cause -> cause.command(view.cluster()))
            .wide();
    Table<RootCause> shown =
        all.limit(
            arguments.find(Option.TOP).orElse(arguments.tableRows().orElse(Integer.MAX_VALUE)));
    Fields checked = new Fields();
    view.counts()
        .forEach(
            (noun, count) ->
                checked.put(
                    Names.camel(noun.toLowerCase(Locale.ROOT).replace(' ', '-') + "s"), count));
    Result result =
        Result.of(shown)
            .withFields(
                new Fields()
                    .put(
                        "found",
                        new Fields()
                            .put("errors", view.errors())
                            .put("warnings", view.causes().size() - view.errors()))
                    .put("checked", checked)
                    .put("silenced", view.silenced())
                    .put("skipped", view.skipped())
                    .put("truncated", shown.isTruncated())
                    .put(
                        "findings",
                        Lists.transform(shown.rows(), cause -> json(cause, view.cluster()))))
            .withView(out -> view.write(out, shown.rows()))
            .withDiagnostics(Lists.transform(shown.rows(), RootCause::diagnostic))
            .withGaugeTable("findings", all.column("count", Unit.COUNT, cause -> 1));
    return view.counts().isEmpty() && view.causes().isEmpty()
        ? result.withWarning(
            "nothing was checked: no nodes, workloads or other objects that a rule knows were"
                + " found")
        : result;
  }

  private static Fields json(RootCause cause, ClusterRef cluster) {
    return Fields.of(cause.diagnostic())
        .put("pods", cause.pods())
        .put("command", cause.command(cluster))
        .put(
            "consequences", Lists.transform(cause.elsewhere(), effect -> Fields.of(alone(effect))));
  }
}
