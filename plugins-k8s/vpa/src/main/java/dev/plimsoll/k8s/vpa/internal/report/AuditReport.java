package dev.plimsoll.k8s.vpa.internal.report;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.FindingsOf;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Origin;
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
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.List;
import java.util.Optional;

/** {@code plimsoll vpa audit}. */
public final class AuditReport {
  private static final Option<List<String>> IGNORE =
      Option.of(
              Setting.of(
                  "ignore",
                  "Leave out findings with this code. Repeatable.",
                  codes -> List.of(codes.split(","))))
          .withLabel("CODE");

  private static final Option<Boolean> NEW =
      Option.flag("new", "With --live, keep only the findings that the files bring.");

  public static final Report REPORT =
      Report.named("vpa audit", "Finds what is wrong with the VPAs, and exits 1 if anything is.")
          .reads(Report.Source.OBJECTS)
          .asks(AuditOf.class)
          .asks(FindingsOf.class)
          .is(Report.Trait.DIAGNOSTICS)
          .options(IGNORE, NEW, Option.SELECTOR)
          .failOn(Report.FailOn.ERROR)
          .gauge(
              Gauge.of("plimsoll_vpa_checked", "VPAs in the last audit.", "checked").from("audit"))
          .gauge(
              Gauge.of(
                      "plimsoll_vpa_findings",
                      "Findings of the last audit.",
                      "count",
                      "code",
                      "severity")
                  .from("findings"))
          .example("-A", "Every VPA in the cluster")
          .example("-f manifests/ --fail-on warning", "A folder of manifests, as a gate in CI")
          .example(
              "-f - --live --new -o github",
              "What a change, on standard input, would break in the cluster")
          .from(AuditReport::run);

  private AuditReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    // This throws if the source itself is at fault, with the exit status that goes with that.
    context.listers().types();
    Optional<Resolvers> unchanged = context.beneathOverlays().filter(any -> arguments.get(NEW));
    if (arguments.get(NEW) && unchanged.isEmpty()) {
      throw PlimsollException.invalidArgument(
          "--new needs -f and --live, so that there is a cluster to compare with");
    }
    Review review = new Review(context);
    Audit audit = audit(context, arguments);
    List<String> ignored =
        arguments.all(IGNORE).stream().flatMap(List::stream).map(String::strip).toList();
    List<Audit.Finding> wanted =
        audit.findings().stream()
            .filter(
                finding -> ignored.stream().noneMatch(finding.reason().code()::equalsIgnoreCase))
            .filter(
                unchanged
                    .map(before -> Review.notAmong(audit(before, arguments)))
                    .orElse(any -> true))
            .toList();
    List<Audit.Finding> findings =
        wanted.stream().filter(finding -> !review.isSilenced(finding)).map(review::placed).toList();
    int silenced = wanted.size() - findings.size();
    Table<Audit.Finding> table =
        Table.of(findings)
            .about(Audit.Finding::object)
            .column("severity", Unit.TEXT, AuditReport::severity)
            .column("code", Unit.TEXT, finding -> finding.reason().code())
            .column("kind", Unit.TEXT, finding -> finding.object().kind())
            .column(
                "namespace", Unit.TEXT, finding -> Fields.unlessEmpty(finding.object().namespace()))
            .column("name", Unit.TEXT, finding -> finding.object().name())
            .column("file", Unit.TEXT, finding -> finding.origin().map(Origin::file))
            .wide()
            .column("line", Unit.TEXT, finding -> finding.origin().map(Origin::line))
            .wide()
            .column("message", Unit.TEXT, finding -> finding.reason().message())
            .column("fix", Unit.TEXT, finding -> Fields.unlessEmpty(finding.reason().fix()))
            .wide();
    Result result =
        Result.of(table)
            .withFields(
                new Fields()
                    .put("checked", audit.checked())
                    .put("silenced", silenced)
                    .put("skipped", audit.skipped()))
            .withView(view -> write(view, audit, findings, silenced))
            .withDiagnostics(Lists.transform(findings, AuditReport::diagnostic))
            .withGaugeTable(
                "audit", Table.of(List.of(audit)).column("checked", Unit.COUNT, Audit::checked))
            .withGaugeTable("findings", table.column("count", Unit.COUNT, finding -> 1));
    return audit.checked() > 0 ? result : result.withWarning(nothingChecked(arguments, context));
  }

  private static String nothingChecked(Arguments arguments, ReportContext context) {
    Coverage coverage = context.listers().coverage();
    String where = coverage.isExhaustive() ? "the cluster" : "the files";
    String matching =
        arguments.find(Option.SELECTOR).map(selector -> " that match " + selector).orElse("");
    return "nothing was checked: no VPAs"
        + matching
        + " were found in "
        + (coverage.namespaces().isEmpty()
            ? "any namespace of " + where
            : "namespace "
                + String.join(", ", coverage.namespaces())
                + " of "
                + where
                + "; -A looks in all");
  }

  private static Audit audit(Resolvers cluster, Arguments arguments) {
    Resolution<Audit> resolution =
        cluster.resolve(
            new AuditOf(arguments.find(Option.SELECTOR).orElse(LabelSelector.EVERYTHING)));
    return resolution.answer().orElseThrow(() -> resolution.reasons().get(0).toFailure());
  }

  private static Severity severity(Audit.Finding finding) {
    return finding.isError() ? Severity.ERROR : Severity.WARNING;
  }

  private static Diagnostic diagnostic(Audit.Finding finding) {
    return Diagnostic.of(severity(finding), finding.reason(), finding.object(), finding.origin());
  }

  private static void write(View view, Audit audit, List<Audit.Finding> findings, int silenced) {
    for (Audit.Finding finding : findings) {
      view.gap().line(diagnostic(finding).toString()).reason(finding.reason());
    }
    view.gap();
    audit.skipped().forEach(reason -> view.paragraph("Skipped: " + reason.message()));
    long errors = findings.stream().filter(Audit.Finding::isError).count();
    view.line(
        "VPAs checked: %d. Errors: %d. Warnings: %d."
                .formatted(audit.checked(), errors, findings.size() - errors)
            + (silenced == 0 ? "" : " Silenced by annotations: " + silenced + "."));
  }
}
