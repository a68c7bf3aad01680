package dev.plimsoll.k8s.vpa.internal.report;

import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.FindingsOf;
import dev.plimsoll.k8s.model.report.Review;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.LabelSelector;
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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code plimsoll vpa audit}. */
public final class AuditReport {

  private static final Option<Boolean> NEW =
      Option.flag("new", "With --live, keep only the findings that the files bring.");

  public static final Report REPORT =
      Report.named("vpa audit", "Finds what is wrong with the VPAs, and exits 1 if anything is.")
          .reads(Report.Source.OBJECTS)
          .asks(AuditOf.class)
          .asks(FindingsOf.class)
          .is(Report.Trait.DIAGNOSTICS)
          .options(Review.IGNORE, NEW, Option.SELECTOR)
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
    Review review = new Review(arguments, context);
    AuditPlaces places = new AuditPlaces(context.listers());
    Audit audit = audit(context, arguments);
    Set<Check.Key> known = new HashSet<>();
    unchanged.ifPresent(
        before -> audit(before, arguments).findings().forEach(old -> known.add(key(old))));
    List<Diagnostic> wanted =
        audit.findings().stream()
            .filter(finding -> !review.isIgnored(finding.reason()) && !known.contains(key(finding)))
            .map(places::placed)
            .toList();
    List<Diagnostic> findings =
        wanted.stream().filter(finding -> !review.isSilenced(finding)).toList();
    int silenced = wanted.size() - findings.size();
    Table<Diagnostic> table = Review.table(findings, finding -> finding);
    Result result =
        Result.of(table)
            .withFields(
                new Fields()
                    .put("checked", audit.checked())
                    .put("silenced", silenced)
                    .put("skipped", audit.skipped()))
            .withView(view -> write(view, audit, findings, silenced))
            .withDiagnostics(findings)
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

  private static Check.Key key(Audit.Finding finding) {
    return Check.Key.of(finding.reason().code(), finding.object());
  }

  private static void write(View view, Audit audit, List<Diagnostic> findings, int silenced) {
    for (Diagnostic finding : findings) {
      view.gap().line(finding.toString()).reason(finding.reason());
    }
    view.gap();
    audit.skipped().forEach(reason -> view.paragraph("Skipped: " + reason.message()));
    long errors = findings.stream().filter(finding -> finding.severity() == Severity.ERROR).count();
    view.line(
        "VPAs checked: %d. Errors: %d. Warnings: %d."
                .formatted(audit.checked(), errors, findings.size() - errors)
            + (silenced == 0 ? "" : " Silenced by annotations: " + silenced + "."));
  }
}
