package dev.plimsoll.reports.internal.vpa;

import static java.util.Comparator.naturalOrder;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.FindingsOf;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Origin;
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
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;

/** {@code plimsoll vpa audit}. */
public final class AuditReport {
  private static final Option<List<String>> IGNORE =
      Option.of(
              Setting.of(
                  "ignore",
                  "Leave out findings with this code. Repeatable.",
                  codes -> List.of(codes.split(","))))
          .withLabel("CODE");

  public static final Report REPORT =
      Report.named("vpa audit", "Finds what is wrong with the VPAs, and exits 1 if anything is.")
          .reads(Report.Source.OBJECTS)
          .asks(AuditOf.class)
          .asks(FindingsOf.class)
          .options(IGNORE, Option.SELECTOR)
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
          .from(AuditReport::run);

  private AuditReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    // This throws if the source itself is at fault, with the exit status that goes with that.
    context.listers().types();
    Resolution<Audit> resolution =
        context.resolve(
            new AuditOf(arguments.find(Option.SELECTOR).orElse(LabelSelector.EVERYTHING)));
    Audit audit = resolution.answer().orElseThrow(() -> resolution.reasons().get(0).toFailure());
    List<String> ignored =
        arguments.all(IGNORE).stream().flatMap(List::stream).map(String::strip).toList();
    List<Audit.Finding> findings =
        audit.findings().stream()
            .filter(
                finding -> ignored.stream().noneMatch(finding.reason().code()::equalsIgnoreCase))
            .toList();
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
                    .put("skipped", audit.skipped())
                    .put("findings", Lists.transform(findings, AuditReport::json)))
            .withView(view -> write(view, audit, findings))
            .withSeverity(
                findings.stream()
                    .map(AuditReport::severity)
                    .max(naturalOrder())
                    .orElse(Severity.NONE))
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

  private static Severity severity(Audit.Finding finding) {
    return finding.isError() ? Severity.ERROR : Severity.WARNING;
  }

  private static Fields json(Audit.Finding finding) {
    return Fields.of(finding.reason())
        .put("severity", severity(finding))
        .put("object", finding.object())
        .put("file", finding.origin().map(Origin::file))
        .put("line", finding.origin().map(Origin::line));
  }

  private static void write(View view, Audit audit, List<Audit.Finding> findings) {
    for (Audit.Finding finding : findings) {
      view.gap()
          .line(
              finding.origin().map(origin -> origin + ": ").orElse("")
                  + Unit.TEXT.format(severity(finding))
                  + " in "
                  + finding.object())
          .reason(finding.reason());
    }
    view.gap();
    audit.skipped().forEach(reason -> view.paragraph("Skipped: " + reason.message()));
    long errors = findings.stream().filter(Audit.Finding::isError).count();
    view.line(
        "VPAs checked: %d. Errors: %d. Warnings: %d."
            .formatted(audit.checked(), errors, findings.size() - errors));
  }
}
