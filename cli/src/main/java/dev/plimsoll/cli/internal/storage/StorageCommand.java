package dev.plimsoll.cli.internal.storage;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.cli.internal.Subcommand;
import dev.plimsoll.cli.internal.Terminal;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.Storage;
import dev.plimsoll.core.StorageReport;
import dev.plimsoll.core.WriteMeter;
import dev.plimsoll.reports.internal.output.Format;
import dev.plimsoll.reports.internal.output.Printer;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.reports.internal.output.Units;
import dev.plimsoll.reports.internal.storage.Activity;
import dev.plimsoll.reports.internal.storage.Query;
import dev.plimsoll.reports.internal.storage.SortKey;
import dev.plimsoll.reports.internal.storage.StorageResult;
import dev.plimsoll.server.internal.http.TreemapFile;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.KeyPlace;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalDouble;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code plimsoll storage}. */
@Command(
    name = "storage",
    description = "Shows what is filling etcd.",
    subcommands = DiffCommand.class)
public final class StorageCommand extends Subcommand {
  private static final Duration PROGRESS_EVERY = Duration.ofMillis(250);
  private static final String HOW_TO_GIVE_A_SOURCE =
      """
      Say which etcd to read:
        --endpoints URL [--cacert FILE --cert FILE --key FILE]   a live one (or ETCDCTL_ENDPOINTS)
        --kubeadm                                                on a kubeadm control-plane node
        --snapshot FILE                                          a snapshot, or a member's db
      or try `plimsoll demo`.\
      """;

  @Mixin final QueryOptions rows = new QueryOptions();

  @Option(
      names = "--history",
      order = 10,
      description =
          "Measure old revisions too. This takes a snapshot, kept in a nameless temporary file.")
  private boolean history;

  @Option(
      names = {"-w", "--watch"},
      order = 11,
      description = "Keep reporting, with write rates and the busiest keys.")
  private boolean watch;

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      order = 12,
      description = "The time between a watch's reports (2s).")
  private String interval = "2s";

  @Mixin final EtcdOptions etcd = new EtcdOptions();

  @Override
  public Integer call() throws InterruptedException {
    // On a screen, leave room for the headline, the busiest keys and the members.
    int tableRows =
        root()
            .terminal()
            .screen()
            .filter(screen -> watch)
            .map(screen -> Math.max(3, screen.lines() - 18))
            .orElse(QueryOptions.TABLE_ROWS);
    Query query = rows.query(root().format(), watch, tableRows);
    Duration every = interval();
    Plimsoll.Builder builder =
        etcd.applyTo(root().builder())
            .set("lister.provider", "none")
            .set(Settings.FOLLOW.name(), String.valueOf(watch));
    if (history) {
      builder.set("etcd.history", "true");
    }
    try (Plimsoll plimsoll = builder.startInBackground()) {
      Storage storage = awaitStorage(plimsoll, root().terminal());
      if (watch) {
        watch(storage, query, every);
      } else {
        if (query.order == SortKey.HISTORY_BYTES
            && storage.report().totals().historyBytes().isEmpty()) {
          throw misuse("--sort-by historyBytes needs --history or --snapshot");
        }
        if (root().format() == Format.HTML) {
          root().terminal().out().print(TreemapFile.of(storage));
        } else {
          root().print(StorageResult.of(storage, query));
        }
        warnOfUnknownPrefix(storage.report());
      }
      return 0;
    }
  }

  private Duration interval() {
    try {
      return Setting.duration("interval", "").parse(interval);
    } catch (IllegalArgumentException e) {
      throw misuse("--interval: " + e.getMessage());
    }
  }

  /** Waits for the first picture, showing progress. */
  static Storage awaitStorage(Plimsoll plimsoll, Terminal terminal) {
    Storage storage;
    try {
      storage = plimsoll.storage();
    } catch (PlimsollException e) {
      throw new PlimsollException(e.code(), e.getMessage() + "\n" + HOW_TO_GIVE_A_SOURCE, e);
    }
    try {
      while (!storage.awaitPicture(PROGRESS_EVERY)) {
        OptionalDouble done = storage.progress();
        terminal.progress(
            "Reading "
                + storage.status().name()
                + "... "
                + (done.isPresent()
                    ? Units.percent(done.getAsDouble()) + " " + Units.bar(done.getAsDouble(), 30)
                    : ""));
      }
      return storage;
    } finally {
      terminal.progress("");
    }
  }

  private void warnOfUnknownPrefix(StorageReport report) {
    if (report.totals().objects() > 1
        && report.byPlace().keySet().stream().noneMatch(KeyPlace::isApiObject)) {
      root()
          .terminal()
          .warn(
              "no key is a Kubernetes object; if kube-apiserver has an --etcd-prefix, give it here"
                  + " too");
    }
  }

  /** Ends when nobody reads the output any more. */
  private void watch(Storage storage, Query query, Duration every) throws InterruptedException {
    if (storage.status().name().equals("etcd-snapshot")) {
      throw misuse("--watch needs a live etcd, since a snapshot does not change");
    }
    Terminal terminal = root().terminal();
    Printer printer = new Printer(terminal.out(), root().format());
    try (WriteMeter meter = storage.meterWrites()) {
      Activity activity = new Activity(Instant.now(), every, Optional.empty());
      for (long last = System.nanoTime(); !terminal.out().checkError(); ) {
        SourceStatus before = storage.status();
        show(new StorageResult(storage, query, Optional.of(activity)), printer);
        Thread.sleep(every.toMillis());

        long now = System.nanoTime();
        SourceStatus after = storage.status();
        boolean steady =
            before.equals(after)
                && after.state() == SourceStatus.State.SYNCED
                // A process that was suspended wakes to a backlog, not to a rate.
                && now - last < 2 * every.toNanos() + SECONDS.toNanos(2);
        activity =
            new Activity(
                Instant.now(),
                Duration.ofNanos(now - last),
                Optional.of(meter.take()).filter(reading -> steady));
        last = now;
        if (!after.equals(before) && root().format() != Format.TABLE) {
          terminal.warn(
              after.state() == SourceStatus.State.SYNCED
                  ? "current again"
                  : "behind: " + after.message());
        }
      }
    }
  }

  private void show(Result result, Printer printer) {
    if (root().format() != Format.TABLE) {
      printer.printNext(result);
      return;
    }
    StringWriter text = new StringWriter();
    new Printer(new PrintWriter(text), Format.TABLE).print(result);
    root()
        .terminal()
        .out()
        .print(
            root()
                .terminal()
                .screen()
                .map(screen -> screen.frame(text.toString()))
                .orElse(text + "\n"));
    root().terminal().out().flush();
  }
}
