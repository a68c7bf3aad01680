package dev.plimsoll.k8s.workloads.internal;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.k8s.model.report.ObjectOperand;
import dev.plimsoll.k8s.model.report.References;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code plimsoll replicas}. */
public final class ReplicasReport {
  private static final Option<String> OBJECTS =
      ObjectOperand.of(
          "[TYPE[/NAME]...]", "As kubectl takes them. Without one, everything scalable.");
  private static final Option<Boolean> PODS =
      Option.flag("pods", "List the pods that each workload selects.");

  public static final Report REPORT =
      Report.named("replicas", "Shows how many replicas a workload has, whatever its kind.")
          .reads(Report.Source.OBJECTS)
          .partOf("nodes")
          .asks(ReplicasOf.class)
          .asks(PodsOf.class)
          .options(OBJECTS, PODS, Option.NAMESPACE, Option.SELECTOR, Option.SORT_BY, Option.TOP)
          .remoteKinds(ObjectOperand.REMOTE_KINDS)
          .example("-A", "Everything scalable, in every namespace")
          .example("rollout/checkout --pods", "A custom workload, with the pods that it selects")
          .example("deploy/web -o jsonpath='{.workloads[0].replicas}'", "Just the number")
          .from(ReplicasReport::run);

  private record Workload(
      ObjectRef ref,
      boolean controlled,
      Optional<Replicas> scale,
      Optional<List<ObjectRef>> pods,
      List<Reason> reasons) {
    /** A Deployment leaves one of these behind at each rollout. */
    boolean isEmptyReplicaSet() {
      return controlled
          && ref.resourceKind().anyVersion().equals(Kinds.REPLICA_SET)
          && scale
              .filter(known -> known.replicas() == 0 && known.statusReplicas() == 0)
              .isPresent();
    }
  }

  private ReplicasReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    List<String> words = arguments.all(OBJECTS);
    boolean withPods = arguments.get(PODS);
    List<KubeObject> objects = new ArrayList<>(new Workloads(context).named(words));
    objects.sort(
        comparing(KubeObject::namespace)
            .thenComparing(object -> object.ref().kind())
            .thenComparing(KubeObject::name));
    List<Workload> workloads = new ArrayList<>();
    for (KubeObject object : objects) {
      ReplicasOf question = new ReplicasOf(object.ref());
      Resolution<Replicas> scale =
          objects.size() == 1 && !words.isEmpty()
              ? context.require(question)
              : context.resolve(question);
      Resolution<List<ObjectRef>> pods =
          withPods ? context.resolve(new PodsOf(object.ref())) : Resolution.pass();

      workloads.add(
          new Workload(
              object.ref(),
              object.controller().isPresent(),
              scale.answer(),
              pods.answer(),
              scale.withReasonsOf(pods).reasons()));
    }
    Table<Workload> columns =
        References.table(workloads, Workload::ref)
            .column("replicas", Unit.COUNT, workload -> workload.scale.map(Replicas::replicas))
            .column(
                "statusReplicas",
                Unit.COUNT,
                workload -> workload.scale.map(Replicas::statusReplicas))
            .titled("CURRENT")
            .column(
                "selector",
                Unit.TEXT,
                workload -> workload.scale.map(Replicas::selector).flatMap(Fields::unlessEmpty))
            .column("reasons", Unit.TEXT, Workload::reasons);
    Table<Workload> table =
        (withPods ? columns.column("pods", Unit.TEXT, Workload::pods) : columns)
            .column(
                "readyReplicas",
                Unit.COUNT,
                workload -> workload.scale.map(Replicas::readyReplicas))
            .titled("READY")
            .arrangedBy(arguments);
    boolean folds = words.isEmpty() || words.equals(List.of("all"));
    return Result.of(table)
        .withFields(
            new Fields()
                .put("workloads", Lists.transform(table.rows(), table::fieldsOf))
                .put("truncated", table.isTruncated()))
        .withView(view -> write(view, table, withPods, folds && !view.isWide()));
  }

  private static void write(View view, Table<Workload> all, boolean withPods, boolean folds) {
    List<Workload> shown =
        all.rows().stream().filter(workload -> !(folds && workload.isEmptyReplicaSet())).toList();
    Set<String> ambiguous = References.ambiguousKinds(shown, Workload::ref);
    Table<Workload> table =
        Table.of(shown)
            .about(Workload::ref)
            .column(
                "namespace", Unit.TEXT, workload -> Fields.unlessEmpty(workload.ref.namespace()))
            .column("kind", Unit.TEXT, workload -> References.kindOf(workload.ref, ambiguous))
            .column("apiVersion", Unit.TEXT, workload -> workload.ref.apiVersion())
            .wide()
            .column("name", Unit.TEXT, workload -> workload.ref.name())
            .column("replicas", Unit.COUNT, workload -> workload.scale.map(Replicas::replicas))
            .column("current", Unit.COUNT, workload -> workload.scale.map(Replicas::statusReplicas))
            .column("ready", Unit.COUNT, workload -> workload.scale.map(Replicas::readyReplicas))
            .column(
                "selector",
                Unit.TEXT,
                workload ->
                    workload
                        .scale
                        .map(Replicas::selector)
                        .orElse("(" + Unit.TEXT.format(workload.reasons) + ")"));
    view.rows(withPods ? table.column("pods", Unit.TEXT, Workload::pods) : table);
    if (all.rows().isEmpty()) {
      view.line("No workloads were found.");
    } else if (shown.size() < all.rows().size()) {
      view.line(
          "(empty old ReplicaSets left out: %s; -o wide shows them)"
              .formatted(Unit.COUNT.format(all.rows().size() - shown.size())));
    }
    if (all.isTruncated()) {
      view.line("(the first " + all.rows().size() + " rows; --top 0 shows all)");
    }
    shown.stream()
        .flatMap(workload -> workload.reasons.stream())
        .distinct()
        .forEach(view.gap()::reason);
  }
}
