package dev.plimsoll.k8s.simulation.internal.controllers;

import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Replaces a Job's pods, for as long as their loss does not fail it. */
final class JobController implements Controller {
  private static final long DEFAULT_BACKOFF_LIMIT = 6;
  private static final Reason UNREAD =
      ForecastCode.JOB_FAILS.because(
          "its Job was not read, so it is not known whether that survives the loss of a pod");

  private final PodFactory factory;
  private final Optional<WorkloadSpec> job;
  private final ReplicaGroup pods;
  private final List<Story> interrupted = new ArrayList<>();
  private Optional<Reason> failure = Optional.empty();

  JobController(
      PodFactory factory, ObjectRef ref, Optional<WorkloadSpec> job, List<Resident> present) {
    this.factory = factory;
    this.job = job;
    pods =
        new ReplicaGroup(
            factory,
            ref,
            present,
            () -> factory.fromTemplate(job.orElseThrow(), ref, labelsOf(ref), Optional.empty()));
    job.filter(WorkloadSpec::released).ifPresent(released -> pods.want(released.replicas()));
  }

  private static Map<String, String> labelsOf(ObjectRef job) {
    return Map.of("job-name", job.name(), "batch.kubernetes.io/job-name", job.name());
  }

  @Override
  public void lost(Resident pod, Story need) {
    interrupted.add(need);
    failure =
        failure.or(
            () ->
                job.isPresent()
                    ? whyItFails(job.get())
                    : Optional.of(UNREAD).filter(doubt -> !factory.chance.hopes(doubt)));
    if (failure.isEmpty()) {
      pods.lost(pod, need);
      return;
    }
    pods.forget(pod);
    pods.end();
    for (Story story : interrupted) {
      story.note(failure.get());
      story.abandon();
    }
  }

  private Optional<Reason> whyItFails(WorkloadSpec known) {
    String action =
        known.spec("podFailurePolicy.rules").elements().stream()
            .filter(
                rule ->
                    rule.get("onPodConditions").elements().stream()
                        .anyMatch(on -> on.get("type").text().equals("DisruptionTarget")))
            .map(rule -> rule.get("action").text())
            .findFirst()
            .orElse("Count");
    OptionalLong perIndex = known.spec("backoffLimitPerIndex").integer();
    long limit =
        known
            .spec("backoffLimit")
            .integer()
            .orElse(perIndex.isPresent() ? Integer.MAX_VALUE : DEFAULT_BACKOFF_LIMIT);
    long failed = known.object().field("status.failed").integer().orElse(0) + interrupted.size();
    if (action.equals("Ignore")
        || (action.equals("Count") && failed <= limit && perIndex.orElse(1) > 0)) {
      return Optional.empty();
    }
    String why =
        !action.equals("Count")
            ? "podFailurePolicy says " + action
            : failed > limit ? "backoffLimit is " + limit : "backoffLimitPerIndex is 0";
    return Optional.of(
        ForecastCode.JOB_FAILS.because("losing the pod fails its Job, whose " + why));
  }

  @Override
  public boolean sync() {
    return pods.sync();
  }

  @Override
  public OptionalLong replicas() {
    return job.filter(WorkloadSpec::released)
        .map(released -> OptionalLong.of(released.replicas()))
        .orElse(OptionalLong.empty());
  }
}
