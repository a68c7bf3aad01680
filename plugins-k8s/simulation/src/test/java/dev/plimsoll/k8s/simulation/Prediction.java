package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Placement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A forecast for a world, as claims that the real cluster can prove wrong. */
record Prediction(World world, Forecast forecast) {
  enum Verdict {
    FINE,
    TROUBLE,
    UNKNOWN
  }

  /** These say what a drain costs, but leave every workload whole. */
  private static final Set<String> HARMLESS =
      Set.of("Preemption", "Preempted", "LocalData", "ToleratesCordon");

  private static final Set<String> REFUSALS =
      Set.of("QuotaExceeded", "LimitRangeViolated", "PodRefused");

  Verdict verdict() {
    List<Forecast.Finding> findings =
        forecast.findings().stream()
            .filter(finding -> !HARMLESS.contains(finding.reason().code()))
            .toList();
    if (findings.stream().anyMatch(Forecast.Finding::isCertain)
        || forecast.pods().stream().anyMatch(pod -> !pod.fits().orElse(true))) {
      return Verdict.TROUBLE;
    }
    return findings.isEmpty() && forecast.pods().stream().allMatch(pod -> pod.fits().isPresent())
        ? Verdict.FINE
        : Verdict.UNKNOWN;
  }

  /** Returns, for each claim that it is certain of, whether that holds. */
  Map<String, Boolean> claims(Reality real) {
    Map<String, Boolean> claims = new TreeMap<>();
    for (Forecast.Workload workload : forecast.workloads()) {
      String name = workload.ref().name();
      workload
          .afterwards()
          .ifPresent(
              count ->
                  claims.put("running: " + name + " has " + count, real.running(name) == count));
    }
    boolean hindered =
        forecast.findings().stream()
            .anyMatch(finding -> !HARMLESS.contains(finding.reason().code()));
    for (World.Workload workload : world.workloads.values()) {
      List<Placement> pods =
          forecast.pods().stream()
              .filter(pod -> pod.workload().name().equals(workload.name()))
              .toList();
      List<Placement> failing = pods.stream().filter(pod -> !pod.fits().orElse(true)).toList();
      // A pod that something holds back is judged as if nothing did, and so does not really wait.
      // Nor does a StatefulSet's, while its old pod is on a node that has failed, nor one that
      // comes back.
      boolean lingers = workload.kind().equals("StatefulSet") && !world.scenario.lost().isEmpty();
      boolean comesBack =
          findings("ToleratesCordon").stream()
              .anyMatch(finding -> finding.workload().name().equals(workload.name()));
      if (!hindered
          && !lingers
          && !comesBack
          && !pods.isEmpty()
          && pods.stream().allMatch(pod -> pod.fits().isPresent())
          && failing.stream().allMatch(pod -> pod.nearestMiss().isPresent())) {
        claims.put(
            "waiting: " + workload.name() + " has " + failing.size(),
            real.waiting(workload.name()) == failing.size());
      }
      if (!hindered
          && failing.stream()
              .flatMap(pod -> pod.obstacles().stream())
              .anyMatch(obstacle -> REFUSALS.contains(obstacle.reason().code()))) {
        claims.put("refused: " + workload.name(), real.wasRefused(workload));
      }
    }
    List<Forecast.Finding> blocks = findings(Placement.DISRUPTION_BUDGET);
    if (real.drain().isPresent()
        && (blocks.isEmpty() || blocks.stream().anyMatch(Forecast.Finding::isCertain))) {
      claims.put(
          "drain: " + (blocks.isEmpty() ? "ends" : "does not end"),
          real.drainEnded() == blocks.isEmpty());
    }
    return claims;
  }

  List<Forecast.Finding> findings(String code) {
    return forecast.findings().stream()
        .filter(finding -> finding.reason().code().equals(code))
        .toList();
  }

  @Override
  public String toString() {
    return "%s%n  %s%n  %s%n  %s"
        .formatted(
            world,
            forecast.pods().stream()
                .map(
                    pod ->
                        pod.pod().name()
                            + " "
                            + pod.cause()
                            + " "
                            + pod.fits().orElse(null)
                            + " "
                            + pod.obstacles().stream().map(one -> one.reason().code()).toList())
                .toList(),
            forecast.findings().stream()
                .map(
                    finding ->
                        finding.workload().name()
                            + " "
                            + finding.reason().code()
                            + (finding.isCertain() ? "" : "?"))
                .toList(),
            forecast.workloads().stream()
                .map(workload -> workload.ref().name() + "=" + workload.afterwards())
                .toList());
  }
}
