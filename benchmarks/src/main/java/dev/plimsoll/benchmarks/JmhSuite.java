package dev.plimsoll.benchmarks;

import static dev.plimsoll.benchmarks.measure.Ratios.Target.NONE;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atLeast;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atMost;

import com.google.common.collect.ImmutableMap;
import dev.plimsoll.benchmarks.ledger.BusyReaderBenchmark;
import dev.plimsoll.benchmarks.ledger.ChurnBenchmark;
import dev.plimsoll.benchmarks.ledger.KeyChoice;
import dev.plimsoll.benchmarks.ledger.LedgerFootprint;
import dev.plimsoll.benchmarks.ledger.StatisticsBenchmark;
import dev.plimsoll.benchmarks.ledger.Subject;
import dev.plimsoll.benchmarks.ledger.UpdateBenchmark;
import dev.plimsoll.benchmarks.ledger.WatchResponseBenchmark;
import dev.plimsoll.benchmarks.measure.Case;
import dev.plimsoll.benchmarks.measure.Comparisons;
import dev.plimsoll.benchmarks.measure.Ratios;
import dev.plimsoll.benchmarks.measure.Ratios.Target;
import dev.plimsoll.benchmarks.measure.RowChoice;
import dev.plimsoll.benchmarks.objects.FeedBenchmark;
import dev.plimsoll.benchmarks.objects.GivenBenchmark;
import dev.plimsoll.benchmarks.objects.InformerFootprint;
import dev.plimsoll.benchmarks.objects.ReplicasBenchmark;
import dev.plimsoll.benchmarks.objects.StoreBenchmark;
import dev.plimsoll.benchmarks.objects.VpaBenchmark;
import dev.plimsoll.benchmarks.objects.WatchBenchmark;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs the JMH benchmarks, rivals included, and sets their results against each other. */
final class JmhSuite {
  record Pair(int small, int large) {
    List<Integer> both() {
      return List.of(small, large);
    }
  }

  record Sizes(Pair keys, Pair vpas, Pair pods) {
    static final Sizes FULL =
        new Sizes(new Pair(10_000, 1_000_000), new Pair(100, 10_000), new Pair(3_000, 30_000));
  }

  private final RowChoice chosen;
  private final Sizes sizes;
  private final Comparisons rows;

  JmhSuite(Sizes sizes, RowChoice chosen) {
    this.sizes = sizes;
    this.chosen = chosen;
    rows = new Comparisons(chosen);
    sizes.keys.both().forEach(count -> writes(count, count == sizes.keys.large));
    reads(sizes.keys);
    objects(sizes.vpas, sizes.pods);
    embedding(sizes.vpas);
  }

  List<Case> cases() {
    return rows.cases();
  }

  Ratios run(Consumer<String> progress) throws IOException {
    Ratios table = rows.run(progress);
    memory(table, sizes.keys.large);
    sharing(table, sizes.pods.large);
    return table;
  }

  /** Returns the hot paths alone, at sizes that are quick to set up, by their names. */
  static Map<String, Case> ours(Sizes sizes) {
    Function<Case, Case> ledger =
        work -> work.with("subject", Subject.PLIMSOLL).with("keys", sizes.keys.small);
    return ImmutableMap.of(
        "Ledger update",
            ledger.apply(Case.of(UpdateBenchmark.class, "one")).with("access", KeyChoice.UNIFORM),
        "Ledger insert and delete", ledger.apply(Case.of(ChurnBenchmark.class, "replace")),
        "Ledger, a response of 500 events",
            ledger.apply(Case.of(WatchResponseBenchmark.class, "receive")),
        "Store update from a watch", store(StoreBenchmark.Input.WATCH, sizes.pods.small),
        "Replica look-up",
            Case.of(ReplicasBenchmark.class, "replicas").with("pods", sizes.pods.small),
        "Pod to VPA", Case.of(VpaBenchmark.class, "indexed").with("vpas", sizes.vpas.small),
        "Given pod to VPA", Case.of(GivenBenchmark.class, "indexed").with("vpas", sizes.vpas.small),
        "Feed fan-out to 10 nodes",
            Case.of(FeedBenchmark.class, "fanOut").with("pods", sizes.pods.small));
  }

  private static Case store(StoreBenchmark.Input input, int pods) {
    return Case.of(StoreBenchmark.class, "update")
        .with("store", StoreBenchmark.Store.PLIMSOLL)
        .with("input", input)
        .with("pods", pods);
  }

  private void writes(int keys, boolean large) {
    Case one = Case.of(UpdateBenchmark.class, "one").with("keys", keys);
    Case batch = Case.of(UpdateBenchmark.class, "batch").with("keys", keys);
    Case uniform = one.with("access", KeyChoice.UNIFORM);
    Case ours = uniform.with("subject", Subject.PLIMSOLL);
    rows.time(
        "Update, %,d keys; busy reader : none".formatted(keys),
        Case.of(BusyReaderBenchmark.class, "besideAReader").with("keys", keys),
        ours,
        atMost(1.2));
    for (KeyChoice access : large ? List.of(KeyChoice.values()) : List.of(KeyChoice.UNIFORM)) {
      String where = "%,d keys, %s".formatted(keys, access.name().toLowerCase(Locale.ROOT));
      versus("Update, " + where, one.with("access", access), atLeast(large ? 2.5 : 2));
      if (large) {
        versus("Batch of 500, " + where, batch.with("access", access), atLeast(4));
      }
    }
    versus(
        "Insert and delete, %,d keys".formatted(keys),
        Case.of(ChurnBenchmark.class, "replace").with("keys", keys),
        atLeast(1));
    if (large) {
      Case response = Case.of(WatchResponseBenchmark.class, "receive").with("keys", keys);
      versus(
          "Response of 500 events, %,d keys".formatted(keys),
          response.with("events", 500),
          atLeast(5));
      versus("Response of one event, %,d keys".formatted(keys), response.with("events", 1), NONE);
    }
  }

  private void reads(Pair keys) {
    Case average = Case.of(StatisticsBenchmark.class, "average");
    versus("Statistics, %,d keys".formatted(keys.large), average.with("keys", keys.large), NONE);
    growth("Statistics", average.with("subject", Subject.PLIMSOLL), "keys", keys, atMost(1.2));
  }

  private void memory(Ratios table, int keys) {
    String each = "Heap a key, %,d keys; ".formatted(keys);
    if (chosen.has(each, LedgerFootprint.class.getName())) {
      LedgerFootprint ours = LedgerFootprint.of(Subject.PLIMSOLL, keys);
      LedgerFootprint rival = LedgerFootprint.of(Subject.RIVAL, keys);
      table.add(each + "ours : the target", "B", ours.filled(), 64, atMost(1));
      table.add(each + "rival : ours", "B", rival.filled(), ours.filled(), NONE);
      table.add(each + "after churn : before", "B", ours.churned(), ours.filled(), atMost(1.1));
    }
  }

  private void objects(Pair vpas, Pair pods) {
    Case indexed = Case.of(VpaBenchmark.class, "indexed");
    growth("Pod to VPA", indexed, "vpas", vpas, atMost(1.5));
    for (int count : vpas.both()) {
      rows.time(
          "Pod to VPA, %,d VPAs; linear scan : ours".formatted(count),
          Case.of(VpaBenchmark.class, "scanned").with("vpas", count),
          indexed.with("vpas", count),
          NONE);
    }
    // Ten times the objects would cost ten times as much; cache misses stay well within double.
    growth(
        "Replica look-up", Case.of(ReplicasBenchmark.class, "replicas"), "pods", pods, atMost(2));
    growth(
        "Store update", store(StoreBenchmark.Input.DECODED, pods.small), "pods", pods, atMost(2));
    for (StoreBenchmark.Input input : StoreBenchmark.Input.values()) {
      boolean decoded = input == StoreBenchmark.Input.DECODED;
      Case ours = store(input, pods.large);
      rows.time(
          "Store update from %s, %,d pods; informer : ours"
              .formatted(decoded ? "a decoded pod" : "a watch's bytes", pods.large),
          ours.with("store", StoreBenchmark.Store.INFORMER),
          ours,
          atLeast(decoded ? 1 : 8));
    }
    growth(
        "Feed fan-out to 10 nodes",
        Case.of(FeedBenchmark.class, "fanOut"),
        "pods",
        pods,
        atMost(2));
  }

  private void embedding(Pair vpas) {
    Case indexed = Case.of(GivenBenchmark.class, "indexed").with("workloads", vpas.large);
    growth("Given pod to VPA", indexed, "vpas", vpas, atMost(1.5));
    rows.time(
        "Given pod to VPA, %,d VPAs; linear scan : ours".formatted(vpas.large),
        Case.of(GivenBenchmark.class, "scanned")
            .with("workloads", vpas.large)
            .with("vpas", vpas.large),
        indexed.with("vpas", vpas.large),
        atLeast(30));
    growth(
        "Unwatched change",
        Case.of(WatchBenchmark.class, "unrelated").with("workloads", vpas.large),
        "watches",
        new Pair(10, vpas.large),
        atMost(1.2));
  }

  private void sharing(Ratios table, int pods) {
    String what = "Heap a pod, %,d pods; added by sharing : informer".formatted(pods);
    if (chosen.has(what, InformerFootprint.class.getName())) {
      InformerFootprint each = InformerFootprint.of(pods);
      table.add(what, "B", each.added(), each.informer(), atMost(0.02));
    }
  }

  /** Adds a row that sets the ledger's rival against the ledger. */
  private void versus(String what, Case work, Target target) {
    rows.time(
        what + "; rival : ours",
        work.with("subject", Subject.RIVAL),
        work.with("subject", Subject.PLIMSOLL),
        target);
  }

  /** Adds a row that sets a parameter's large value against its small one. */
  private void growth(String what, Case work, String parameter, Pair sizes, Target target) {
    rows.time(
        "%s; %,d : %,d %s".formatted(what, sizes.large, sizes.small, parameter),
        work.with(parameter, sizes.large),
        work.with(parameter, sizes.small),
        target);
  }
}
