package dev.plimsoll.reports.internal.vpa;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;

/** The answer of {@code plimsoll vpa audit}. */
public record AuditResult(
    int checked, List<Reason> skipped, List<Audit.Finding> findings, List<SourceStatus> sources)
    implements Result {
  public static AuditResult of(Cluster cluster, List<String> ignored) {
    // Throws if the source itself is at fault, with the exit status that goes with that.
    cluster.listers().types();
    Resolution<Audit> resolution = cluster.plimsoll().resolve(new AuditOf(cluster.labels()));
    Audit audit = resolution.answer().orElseThrow(() -> resolution.reasons().get(0).toFailure());
    return new AuditResult(
        audit.checked(),
        audit.skipped(),
        audit.findings().stream()
            .filter(
                finding -> ignored.stream().noneMatch(finding.reason().code()::equalsIgnoreCase))
            .toList(),
        cluster.sources(List.of()));
  }

  private static String severity(Audit.Finding finding) {
    return finding.isError() ? "error" : "warning";
  }

  private static Fields describe(Audit.Finding finding) {
    return Shapes.of(finding.reason())
        .put("severity", severity(finding))
        .put("object", Shapes.of(finding.object()))
        .put("file", finding.origin().map(Origin::file))
        .put("line", finding.origin().map(Origin::line));
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("checked", checked)
        .put("skipped", Shapes.reasons(skipped))
        .put("findings", Lists.transform(findings, AuditResult::describe));
  }

  @Override
  public Csv csv() {
    return new Csv(
        List.of("severity", "code", "kind", "namespace", "name", "file", "line", "message", "fix"),
        Lists.transform(
            findings, finding -> describe(finding).putAll(Shapes.of(finding.object()))));
  }

  @Override
  public void write(Page page) {
    for (Audit.Finding finding : findings) {
      page.gap()
          .line(
              finding.origin().map(origin -> origin + ": ").orElse("")
                  + severity(finding)
                  + " in "
                  + finding.object());
      Shapes.write(finding.reason(), page);
    }
    page.gap();
    skipped.forEach(reason -> page.paragraph("Skipped: " + reason.message(), "  "));
    long errors = findings.stream().filter(Audit.Finding::isError).count();
    page.line(
        "VPAs checked: %d. Errors: %d. Warnings: %d."
            .formatted(checked, errors, findings.size() - errors));
  }
}
