package dev.plimsoll.k8s.vpa.internal.report;

import static java.util.Comparator.comparingDouble;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.model.report.Excerpts;
import dev.plimsoll.k8s.model.report.ObjectOperand;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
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
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code plimsoll vpa savings}. */
public final class SavingsReport {
  private static final Option<String> OBJECT =
      ObjectOperand.of("[TYPE/NAME]", "A workload or a VPA. Without one, every workload in scope.");

  private static final Projection LIFE =
      Projection.of("status.phase", "metadata.deletionTimestamp");
  private static final Projection TARGET = Projection.of("spec.targetRef");

  public static final Report REPORT =
      Report.named(
              "vpa savings",
              "Shows what each workload would save, or need, with its VPA's proposal.")
          .reads(Report.Source.OBJECTS)
          .is(Report.Trait.ON_DEMAND, Report.Trait.PATCHES)
          .asks(ExplanationOf.class)
          .asks(PodsOf.class)
          .options(OBJECT, Option.NAMESPACE, Option.SELECTOR, Option.TOP)
          .remoteKinds(ObjectOperand.REMOTE_KINDS)
          .example("-A", "Every workload, with the largest saving first")
          .example("-A -L team -o csv", "The same by team, in cores and GiB, for a spreadsheet")
          .example("deploy/web -n shop -o patch", "A patch for kubectl patch or kustomize")
          .from(SavingsReport::run);

  private final ReportContext context;
  private final Map<ObjectRef, ObjectRef> targets = new HashMap<>();
  private final Map<List<Object>, Saving> savings = new LinkedHashMap<>();
  private final Set<ObjectRef> unrecommended = new LinkedHashSet<>();

  private SavingsReport(ReportContext context) {
    this.context = context;
  }

  private static Result run(Arguments arguments, ReportContext context) {
    Patches patches = Patches.declare(context);
    Lister pods = context.listers().lister(Kinds.POD, LIFE);
    List<ObjectRef> chosen = new Subjects(context).pods(String.join("/", arguments.all(OBJECT)));
    SavingsReport report = new SavingsReport(context);
    for (ObjectRef ref : chosen) {
      if (pods.get(ref)
          .filter(
              pod ->
                  !PodResources.isFinished(pod)
                      && !pod.field("metadata.deletionTimestamp").isPresent())
          .isPresent()) {
        report.count(ref);
      }
    }
    Excerpts excerpts = new Excerpts(context);
    excerpts.checkOwners(chosen);
    List<Saving> all = List.copyOf(report.savings.values());
    Table<Saving> shown = largest(all, arguments.find(Option.TOP).orElse(Integer.MAX_VALUE));
    Result result =
        Result.of(withColumns(shown, true))
            .withFields(
                new Fields()
                    .put("containers", Lists.transform(shown.rows(), SavingsReport::json))
                    .put("saved", totals(all, 1))
                    .put("needed", totals(all, -1))
                    .put("withoutRecommendation", report.unrecommended)
                    .put("truncated", shown.isTruncated()))
            .withView(view -> report.write(view, all, withColumns(shown, false)));
    if (excerpts.lacks(Kinds.POD) || excerpts.lacks(AutoscalerOf.VPA, Katalyst.VPA)) {
      result =
          result.withWarning(
              "the files need both pods and VPAs; add the output of `kubectl get pods,vpa -A -o"
                  + " json`");
    }
    return patches.addTo(result, shown.rows());
  }

  private void count(ObjectRef pod) {
    Resolution<Explanation> explained = context.resolve(new ExplanationOf(pod));
    explained.reasons().stream()
        .filter(why -> why.code().equals(Reason.MALFORMED) || Code.DEFINITION_MISSING.is(why))
        .forEach(context::incomplete);
    Optional<ObjectRef> vpa =
        explained.answer().flatMap(answer -> answer.autoscaler().or(answer::previewOf));
    if (vpa.isEmpty()) {
      return;
    }
    ObjectRef workload = targets.computeIfAbsent(vpa.get(), first -> targetOf(first, pod));
    if (explained.reasons().stream().anyMatch(Code.NO_RECOMMENDATION::is)) {
      unrecommended.add(workload);
      return;
    }
    for (Explanation.Container container : explained.answer().orElseThrow().containers()) {
      Saving saving =
          savings.computeIfAbsent(
              List.of(workload, container.name()),
              first ->
                  new Saving(workload, container.name(), new ArrayList<>(), new ArrayList<>()));
      saving.current().add(container.current());
      saving.proposals().add(container.proposed().orElse(container.current()));
    }
  }

  /** The pod's owners have the target with its UID and its true API version. */
  private ObjectRef targetOf(ObjectRef vpa, ObjectRef pod) {
    ObjectRef named =
        context
            .listers()
            .lister(vpa.resourceKind().anyVersion(), TARGET)
            .get(vpa)
            .flatMap(Autoscalers::targetOf)
            .orElse(vpa);
    return context.resolve(new OwnersOf(pod)).answer().orElse(List.of()).stream()
        .filter(owner -> owner.kind().equals(named.kind()) && owner.name().equals(named.name()))
        .findFirst()
        .orElse(named);
  }

  /** A cut keeps the rows that change most either way, so that it hides no large growth. */
  private static Table<Saving> largest(List<Saving> all, int most) {
    List<Saving> rows = new ArrayList<>(all);
    rows.sort(comparingDouble(row -> -row.movement()));
    rows.subList(0, Math.min(most, rows.size())).sort(comparingDouble(row -> -row.weight()));
    return Table.of(rows).limit(most).about(Saving::workload);
  }

  private static Table<Saving> withColumns(Table<Saving> rows, boolean forSpreadsheet) {
    Table<Saving> table =
        rows.column("namespace", Unit.TEXT, row -> row.workload().namespace())
            .column("kind", Unit.TEXT, row -> row.workload().kind());
    table =
        (forSpreadsheet ? table : table.wide())
            .column("workload", Unit.TEXT, row -> row.workload().name())
            .column("container", Unit.TEXT, Saving::container)
            .column("replicas", Unit.COUNT, Saving::replicas);
    for (String resource : ResourceLists.COMPUTE) {
      ResourceUnit unit = ResourceUnit.of(resource);
      String suffix = unit == ResourceUnit.BYTES ? "GiB" : "Cores";
      table =
          forSpreadsheet
              ? table
                  .column(
                      resource + "Requests" + suffix,
                      Unit.DECIMAL,
                      row -> unit.forSpreadsheet(row.requests(resource)))
                  .column(
                      resource + "Proposed" + suffix,
                      Unit.DECIMAL,
                      row -> unit.forSpreadsheet(row.proposed(resource)))
                  .column(
                      resource + "Saved" + suffix,
                      Unit.DECIMAL,
                      row -> unit.forSpreadsheet(row.saved(resource)))
              : table
                  .column(
                      resource,
                      Unit.TEXT,
                      row ->
                          unit.human(row.requests(resource))
                              + " → "
                              + unit.human(row.proposed(resource)))
                  .column(resource + "InAll", Unit.TEXT, row -> inWords(unit, row.saved(resource)))
                  .titled("IN ALL");
    }
    return table;
  }

  private static String inWords(ResourceUnit unit, Quantity saved) {
    return saved.signum() == 0
        ? "same"
        : saved.signum() > 0
            ? "saves " + unit.human(saved)
            : "needs " + unit.human(Quantity.ZERO.minus(saved));
  }

  private static Fields json(Saving row) {
    Fields resources = new Fields();
    for (String resource : ResourceLists.COMPUTE) {
      ResourceUnit unit = ResourceUnit.of(resource);
      resources.put(
          resource,
          new Fields()
              .put("unit", unit)
              .put("requests", unit.exact(row.requests(resource)))
              .put("proposed", unit.exact(row.proposed(resource)))
              .put("saved", unit.exact(row.saved(resource))));
    }
    return new Fields()
        .put("workload", row.workload())
        .put("container", row.container())
        .put("replicas", row.replicas())
        .put("resources", resources);
  }

  private void write(View view, List<Saving> all, Table<Saving> table) {
    view.paragraph(
        all.isEmpty()
            ? "No VPA proposes anything for these pods."
            : "The proposals save %s where pods shrink, and need %s where they grow."
                .formatted(total(all, 1), total(all, -1)));
    view.gap().rows(table);
    if (!unrecommended.isEmpty()) {
      view.gap()
          .paragraph(
              "Workloads whose VPA has no recommendation are left out: %,d. `vpa audit` says why."
                  .formatted(unrecommended.size()));
    }
  }

  private static String total(List<Saving> all, int sign) {
    return ResourceUnit.NANOCORES.human(sum(all, ResourceLists.CPU, sign))
        + " CPU and "
        + ResourceUnit.BYTES.human(sum(all, ResourceLists.MEMORY, sign));
  }

  private static Fields totals(List<Saving> all, int sign) {
    Fields json = new Fields();
    ResourceLists.COMPUTE.forEach(
        resource -> json.put(resource, ResourceUnit.of(resource).exact(sum(all, resource, sign))));
    return json;
  }

  /**
   * Returns what the rows that shrink save, for a sign of 1, or what those that grow need, for -1.
   */
  private static Quantity sum(List<Saving> all, String resource, int sign) {
    return Quantity.of(
        all.stream()
            .map(row -> row.saved(resource).amount())
            .filter(saved -> saved.signum() == sign)
            .reduce(BigDecimal.ZERO, BigDecimal::add)
            .abs());
  }
}
