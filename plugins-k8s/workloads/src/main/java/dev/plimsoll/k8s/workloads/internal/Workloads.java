package dev.plimsoll.k8s.workloads.internal;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Selection;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the workloads that {@code plimsoll replicas} is asked about. */
record Workloads(ReportContext context) {
  private static final Projection REPLICAS = Projection.of("spec.replicas");

  /** Takes what kubectl would: nothing, types, a type and names, or each {@code TYPE/NAME}. */
  List<KubeObject> named(List<String> words) {
    Selection selection = context.selection();
    if (words.isEmpty() || words.equals(List.of("all"))) {
      return everything();
    }
    String first = words.get(0);
    if (first.contains("/")) {
      return words.stream().map(selection::named).toList();
    }
    if (words.size() > 1) {
      return words.stream()
          .skip(1)
          .map(name -> selection.named(selection.kind(first), name))
          .toList();
    }
    return Stream.of(first.split(",")).map(selection::kind).distinct().toList().stream()
        .flatMap(kind -> selection.all(kind).stream())
        .toList();
  }

  /** A type that cannot be listed makes the answer partial, unless none can. */
  private List<KubeObject> everything() {
    Listers listers = context.listers();
    boolean oneNamespace = listers.namespace().isPresent();
    Set<ResourceKind> seen = new HashSet<>();
    List<ResourceType> types =
        listers.types().stream().filter(type -> type.namespaced() || !oneNamespace).toList();
    List<ResourceKind> scalable =
        types.stream()
            .filter(type -> type.scalable() && seen.add(type.kind().anyVersion()))
            .map(ResourceType::kind)
            .toList();
    List<ResourceKind> others =
        types.stream().map(type -> type.kind().anyVersion()).filter(seen::add).toList();
    List<Reason> gaps = new ArrayList<>();
    List<KubeObject> workloads = list(scalable, Projection.NONE, gaps);
    if (!gaps.isEmpty() && gaps.size() == scalable.size()) {
      throw gaps.get(0).toFailure();
    }
    boolean excerpt = !listers.coverage().isExhaustive();
    boolean overridden = context.pluginsAnswering(ReplicasOf.class).size() > 1;
    if (excerpt) {
      // What has replicas but no known scale gets a row that says why, rather than none.
      list(others, REPLICAS, gaps).stream()
          .filter(object -> hasReplicasField(object) || (overridden && isAnswered(object)))
          .forEach(workloads::add);
    } else if (overridden) {
      list(others.stream().filter(Workloads::couldBeWorkload).toList(), Projection.NONE, gaps)
          .stream()
          .filter(this::isAnswered)
          .forEach(workloads::add);
    }
    gaps.forEach(context::incomplete);
    return workloads;
  }

  List<KubeObject> list(List<ResourceKind> kinds, Projection fields, List<Reason> gaps) {
    kinds.forEach(kind -> context.listers().lister(kind, fields).start());
    List<KubeObject> objects = new ArrayList<>();
    for (ResourceKind kind : kinds) {
      try {
        objects.addAll(context.selection().all(kind, fields));
      } catch (PlimsollException e) {
        gaps.add(Reason.of(e));
      }
    }
    return objects;
  }

  /**
   * A plugin may answer for any kind, but listing every built-in type to find out would cost too
   * much.
   */
  private static boolean couldBeWorkload(ResourceKind kind) {
    return List.of(Kinds.DAEMON_SET, Kinds.JOB, Kinds.CRON_JOB).contains(kind)
        || (kind.group().contains(".") && !kind.group().endsWith(".k8s.io"));
  }

  private boolean isAnswered(KubeObject object) {
    return context.resolve(new ReplicasOf(object.ref())).answer().isPresent();
  }

  private static boolean hasReplicasField(KubeObject object) {
    return object.field("spec").json().orElse(null) instanceof Map<?, ?> spec
        && spec.containsKey("replicas");
  }
}
