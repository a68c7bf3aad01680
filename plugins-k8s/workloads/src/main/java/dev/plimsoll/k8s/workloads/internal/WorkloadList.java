package dev.plimsoll.k8s.workloads.internal;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that runs pods, for the page. What another workload controls is left out, so that a
 * pod counts once.
 */
public final class WorkloadList {
  private static final Projection OF_DAEMON_SET =
      Projection.of(
          "status.desiredNumberScheduled", "status.currentNumberScheduled", "status.numberReady");
  private static final Projection OF_JOB = Projection.of("status.active", "status.ready");
  private static final Projection OF_CRON_JOB = Projection.of("spec.schedule", "spec.suspend");

  public static final Report REPORT =
      Report.named("workloads", "Lists the workloads that no other controls.")
          .reads(Report.Source.OBJECTS)
          .asks(ReplicasOf.class)
          .from((arguments, context) -> run(context));

  private WorkloadList() {}

  private static Result run(ReportContext context) {
    List<KubeObject> all = new ArrayList<>();
    Workloads workloads = new Workloads(context);
    workloads.named(List.of()).stream().filter(object -> !hasNoScale(object)).forEach(all::add);
    List<Reason> gaps = new ArrayList<>();
    all.addAll(workloads.list(List.of(Kinds.DAEMON_SET), OF_DAEMON_SET, gaps));
    all.addAll(workloads.list(List.of(Kinds.JOB), OF_JOB, gaps));
    all.addAll(workloads.list(List.of(Kinds.CRON_JOB), OF_CRON_JOB, gaps));
    gaps.forEach(context::incomplete);
    Set<List<String>> listed =
        all.stream().map(object -> identity(object, object.ref())).collect(toSet());
    List<Row> rows =
        all.stream()
            .filter(
                object ->
                    object
                        .controller()
                        .filter(owner -> listed.contains(identity(object, owner)))
                        .isEmpty())
            .map(object -> rowOf(object, context))
            .sorted(
                comparing((Row row) -> -row.missing())
                    .thenComparing(row -> row.ref.namespace())
                    .thenComparing(row -> row.ref.name()))
            .toList();
    return Result.of(Table.of(rows))
        .withFields(new Fields().put("rows", Lists.transform(rows, Row::toJson)));
  }

  /** A count is null where it is not known, or where the kind has none. */
  private record Row(
      ObjectRef ref,
      @Nullable Long wanted,
      @Nullable Long current,
      @Nullable Long ready,
      Optional<String> schedule,
      List<Reason> reasons) {
    long missing() {
      return wanted == null || ready == null ? 0 : Math.max(0, wanted - ready);
    }

    Fields toJson() {
      return Fields.of(ref)
          .put("replicas", wanted)
          .put("statusReplicas", current)
          .put("readyReplicas", ready)
          .put("isShort", missing() > 0 ? 1 : 0)
          .put("schedule", schedule)
          .put("reasons", reasons);
    }
  }

  private static Row rowOf(KubeObject object, ReportContext context) {
    ObjectRef ref = object.ref();
    if (is(object, Kinds.DAEMON_SET)) {
      return new Row(
          ref,
          count(object, "desiredNumberScheduled"),
          count(object, "currentNumberScheduled"),
          count(object, "numberReady"),
          Optional.empty(),
          List.of());
    }
    if (is(object, Kinds.JOB)) {
      return new Row(
          ref, null, count(object, "active"), count(object, "ready"), Optional.empty(), List.of());
    }
    if (is(object, Kinds.CRON_JOB)) {
      return new Row(
          ref,
          null,
          null,
          null,
          object.field("spec.suspend").isTrue()
              ? Optional.of("suspended")
              : object.field("spec.schedule").scalar(),
          List.of());
    }
    Resolution<Replicas> scale = context.resolve(new ReplicasOf(ref));
    return new Row(
        ref,
        number(scale.answer().map(Replicas::replicas)),
        number(scale.answer().map(Replicas::statusReplicas)),
        number(scale.answer().map(Replicas::readyReplicas)),
        Optional.empty(),
        scale.reasons());
  }

  private static @Nullable Long number(Optional<?> known) {
    return Fields.unwrap(known) instanceof Number number ? number.longValue() : null;
  }

  private static long count(KubeObject object, String field) {
    return object.field("status." + field).integer().orElse(0);
  }

  private static List<String> identity(KubeObject near, ObjectRef ref) {
    return List.of(near.namespace(), ref.kind(), ref.name());
  }

  private static boolean hasNoScale(KubeObject object) {
    return is(object, Kinds.DAEMON_SET) || is(object, Kinds.JOB) || is(object, Kinds.CRON_JOB);
  }

  private static boolean is(KubeObject object, ResourceKind kind) {
    return object.ref().resourceKind().anyVersion().equals(kind);
  }
}
