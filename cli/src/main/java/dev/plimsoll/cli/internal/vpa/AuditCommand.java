package dev.plimsoll.cli.internal.vpa;

import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.vpa.AuditResult;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code plimsoll vpa audit}. */
@Command(
    name = "audit",
    description = "Finds what is wrong with the VPAs, and exits 1 if anything is.")
final class AuditCommand extends ClusterCommand {
  private static final int HAS_FINDINGS = 1;

  enum Threshold {
    ERROR,
    WARNING,
    NEVER
  }

  @Option(
      names = "--fail-on",
      paramLabel = "SEVERITY",
      order = 1,
      description = "error (the default), warning or never.")
  private Threshold failOn = Threshold.ERROR;

  @Option(
      names = "--ignore",
      paramLabel = "CODE",
      split = ",",
      order = 2,
      description = "Leave out findings with this code. Repeatable.")
  private List<String> ignored = new ArrayList<>();

  @Override
  protected Plimsoll.Builder prepare(Plimsoll.Builder builder) {
    return builder.expect(AuditOf.class).expect(ReplicasOf.class);
  }

  @Override
  protected int run(Cluster cluster) {
    AuditResult result = AuditResult.of(cluster, ignored);
    root().print(result);
    boolean fails =
        failOn != Threshold.NEVER
            && result.findings().stream()
                .anyMatch(finding -> finding.isError() || failOn == Threshold.WARNING);
    return fails ? HAS_FINDINGS : 0;
  }
}
