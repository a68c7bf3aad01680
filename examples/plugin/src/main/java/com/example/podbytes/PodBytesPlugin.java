package com.example.podbytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.storage.StoredKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins storage with owners: how much of etcd each workload's pods take up. */
public final class PodBytesPlugin implements Plugin {
  private static final Report REPORT =
      Report.named("pod-bytes", "Shows how much of etcd each workload's pods take up.")
          .reads(Report.Source.STORAGE, Report.Source.OBJECTS)
          .asks(OwnersOf.class)
          .options(Option.NAMESPACE, Option.SELECTOR)
          .gauge(
              Gauge.of(
                  "example_pod_bytes",
                  "The stored size of pods.",
                  "bytes",
                  "namespace",
                  "kind",
                  "name"))
          .example("--top 5", "The five workloads whose pods take the most")
          .fromTable(
              (arguments, context) ->
                  Table.of(workloads(context))
                      .about(Workload::ref)
                      .column("namespace", Unit.TEXT, row -> row.ref().namespace())
                      .column("apiVersion", Unit.TEXT, row -> row.ref().apiVersion())
                      .wide()
                      .column("kind", Unit.TEXT, row -> row.ref().kind())
                      .column("name", Unit.TEXT, row -> row.ref().name())
                      .column("pods", Unit.COUNT, Workload::pods)
                      .column("bytes", Unit.BYTES, Workload::bytes));

  private record Workload(ObjectRef ref, int pods, long bytes) {
    Workload plus(Workload other) {
      return new Workload(ref, pods + other.pods, bytes + other.bytes);
    }
  }

  /** ServiceLoader calls this. */
  public PodBytesPlugin() {}

  @Override
  public String name() {
    return "podbytes";
  }

  @Override
  public List<Report> reports() {
    return List.of(REPORT);
  }

  @Override
  public List<PageView> views() {
    return List.of(PageView.of(REPORT, PodBytesPlugin.class, "page"));
  }

  private static List<Workload> workloads(ReportContext context) {
    Map<String, Long> sizes = new HashMap<>();
    context
        .storage()
        .forEachKey(
            place -> place.resource().equals("pods"),
            key -> sizes.put(nameOf(key), key.usage().valueBytes()));

    Map<ObjectRef, Workload> workloads = new HashMap<>();
    for (KubeObject pod : context.selection().all(Kinds.POD)) {
      List<ObjectRef> owners = context.resolve(new OwnersOf(pod.ref())).answer().orElse(List.of());
      ObjectRef top = owners.isEmpty() ? pod.ref() : owners.get(owners.size() - 1);
      long bytes = sizes.getOrDefault(pod.namespace() + "/" + pod.name(), 0L);
      workloads.merge(top, new Workload(top, 1, bytes), Workload::plus);
    }
    return workloads.values().stream().sorted(comparingLong(Workload::bytes).reversed()).toList();
  }

  private static String nameOf(StoredKey key) {
    String text = new String(key.key(), UTF_8);
    return key.place().namespace() + text.substring(text.lastIndexOf('/'));
  }
}
