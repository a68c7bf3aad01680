package dev.plimsoll.reports.internal.workload;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.reports.internal.output.Units;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The answer of {@code plimsoll replicas}. */
public final class ReplicasResult implements Result {
  private record Workload(
      ObjectRef ref,
      Optional<Replicas> scale,
      Optional<List<ObjectRef>> pods,
      List<Reason> reasons) {}

  private final List<Workload> workloads;
  private final boolean withPods;
  private final List<SourceStatus> sources;

  private ReplicasResult(List<Workload> workloads, boolean withPods, List<SourceStatus> sources) {
    this.workloads = workloads;
    this.withPods = withPods;
    this.sources = sources;
  }

  /** Takes what kubectl would: nothing, types, a type and names, or each {@code TYPE/NAME}. */
  public static ReplicasResult of(Cluster cluster, List<String> words, boolean withPods) {
    if (words.isEmpty() || words.equals(List.of("all"))) {
      return ofEverything(cluster, withPods);
    }
    String first = words.get(0);
    Stream<KubeObject> workloads =
        first.contains("/")
            ? words.stream().map(cluster::find)
            : words.size() > 1
                ? words.stream().skip(1).map(name -> cluster.find(cluster.kind(first), name))
                : Stream.of(first.split(","))
                    .map(cluster::kind)
                    .distinct()
                    .flatMap(kind -> cluster.inScope(kind).stream());
    return of(cluster, workloads.toList(), withPods, List.of());
  }

  /** A type that cannot be listed makes the answer partial, unless none can. */
  private static ReplicasResult ofEverything(Cluster cluster, boolean withPods) {
    boolean oneNamespace = cluster.listers().namespace().isPresent();
    Set<ResourceKind> seen = new HashSet<>();
    List<ResourceKind> kinds =
        cluster.listers().types().stream()
            .filter(
                type ->
                    type.scalable()
                        && (type.namespaced() || !oneNamespace)
                        && seen.add(type.kind().anyVersion()))
            .map(ResourceType::kind)
            .toList();
    kinds.forEach(kind -> cluster.lister(kind).start());

    List<KubeObject> objects = new ArrayList<>();
    List<Reason> gaps = new ArrayList<>();
    for (ResourceKind kind : kinds) {
      try {
        objects.addAll(cluster.inScope(kind));
      } catch (PlimsollException e) {
        gaps.add(Reason.of(e));
      }
    }
    if (cluster.offline()) {
      // What has replicas but no known scale gets a row that says why, rather than none.
      cluster.listers().types().stream()
          .map(type -> type.kind().anyVersion())
          .filter(seen::add)
          .flatMap(
              kind -> cluster.listers().lister(kind, Projection.of("spec.replicas")).all().stream())
          .filter(
              object ->
                  cluster.labels().matches(object.labels())
                      && object.field("spec").json().orElse(null) instanceof Map<?, ?> spec
                      && spec.containsKey("replicas"))
          .forEach(objects::add);
    }
    if (!gaps.isEmpty() && gaps.size() == kinds.size()) {
      throw gaps.get(0).toFailure();
    }
    return of(cluster, objects, withPods, gaps);
  }

  private static ReplicasResult of(
      Cluster cluster, List<KubeObject> objects, boolean withPods, List<Reason> gaps) {
    List<Workload> workloads =
        objects.stream()
            .map(KubeObject::ref)
            .sorted(
                comparing(ObjectRef::namespace)
                    .thenComparing(ObjectRef::kind)
                    .thenComparing(ObjectRef::name))
            .map(
                ref -> {
                  Resolution<Replicas> scale = cluster.plimsoll().resolve(new ReplicasOf(ref));
                  if (objects.size() == 1 && gaps.isEmpty()) {
                    Cluster.requireLooked(scale);
                  }
                  Resolution<List<ObjectRef>> pods =
                      withPods ? cluster.plimsoll().resolve(new PodsOf(ref)) : Resolution.pass();
                  return new Workload(
                      ref,
                      scale.answer(),
                      pods.answer(),
                      scale.withReasons(pods.reasons()).reasons());
                })
            .toList();
    Stream<Reason> failures =
        workloads.stream().flatMap(workload -> workload.reasons.stream()).filter(Reason::isFailure);
    return new ReplicasResult(
        workloads,
        withPods,
        cluster.sources(Stream.concat(gaps.stream(), failures).distinct().toList()));
  }

  @Override
  public List<SourceStatus> sources() {
    return sources;
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put(
            "workloads",
            Lists.transform(
                workloads,
                workload -> {
                  Fields fields = flat(workload).put("reasons", Shapes.reasons(workload.reasons));
                  return withPods
                      ? fields.put("pods", workload.pods.map(Shapes::references))
                      : fields;
                }));
  }

  @Override
  public Csv csv() {
    List<String> columns = new ArrayList<>(Shapes.REFERENCE);
    columns.addAll(List.of("replicas", "statusReplicas", "selector", "reasons"));
    if (withPods) {
      columns.add("pods");
    }
    return new Csv(
        columns,
        Lists.transform(
            workloads,
            workload ->
                flat(workload)
                    .put("reasons", Shapes.codes(workload.reasons))
                    .put("pods", podNames(workload))));
  }

  private static Fields flat(Workload workload) {
    return Shapes.of(workload.ref)
        .put("replicas", workload.scale.map(Replicas::replicas))
        .put("statusReplicas", workload.scale.map(Replicas::statusReplicas))
        .put("selector", workload.scale.map(Replicas::selector).flatMap(Shapes::unlessEmpty));
  }

  private static String podNames(Workload workload) {
    return workload.pods.orElse(List.of()).stream().map(ObjectRef::name).collect(joining(" "));
  }

  @Override
  public void write(Page page) {
    Table<Workload> table =
        new Table<>(workloads)
            .left("NAMESPACE", workload -> workload.ref.namespace())
            .left("KIND", workload -> workload.ref.kind())
            .left("NAME", workload -> workload.ref.name())
            .right(
                "REPLICAS",
                workload ->
                    workload
                        .scale
                        .map(scale -> Units.count(scale.replicas()))
                        .orElse(Units.UNKNOWN))
            .right(
                "CURRENT",
                workload ->
                    workload
                        .scale
                        .map(scale -> Units.count(scale.statusReplicas()))
                        .orElse(Units.UNKNOWN))
            .left(
                "SELECTOR",
                workload ->
                    workload
                        .scale
                        .map(Replicas::selector)
                        .orElse("(" + Shapes.codes(workload.reasons) + ")"));
    page.table(withPods ? table.left("PODS", ReplicasResult::podNames) : table).gap();
    if (workloads.isEmpty()) {
      page.line("No workloads were found.");
    }
    workloads.stream()
        .flatMap(workload -> workload.reasons.stream())
        .distinct()
        .forEach(reason -> Shapes.write(reason, page));
  }
}
