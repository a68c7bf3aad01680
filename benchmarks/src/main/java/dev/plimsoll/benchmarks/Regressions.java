package dev.plimsoll.benchmarks;

import dev.plimsoll.benchmarks.measure.Case;
import dev.plimsoll.benchmarks.measure.Contestant;
import dev.plimsoll.benchmarks.measure.Ratios;
import dev.plimsoll.benchmarks.measure.RowChoice;
import dev.plimsoll.benchmarks.measure.Samples;
import dev.plimsoll.benchmarks.measure.Shift;
import dev.plimsoll.benchmarks.process.FileCommands;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Sets this build against an earlier one, on the hot paths and on whole commands. Both run today's
 * benchmarks, so only the product differs.
 */
final class Regressions {
  private static final int LEAST_ROUNDS = 4;
  private static final int MOST_ROUNDS = 16;
  private static final String LINE = "| %-52s | %12s | %12s | %-22s | %-20s | %-9s |%n";

  /** A checkout that has been built. */
  record Build(Path root) {
    Path launcher() throws IOException {
      // The distribution has not always been under hosts.
      try (Stream<Path> found =
          Files.find(
              root, 6, (path, any) -> path.endsWith("distribution/target/checkout/bin/plimsoll"))) {
        return found.findFirst().orElseThrow(() -> new IOException(root + " has no launcher"));
      }
    }

    String product() throws IOException {
      return Files.readString(root.resolve("benchmarks/target/classpath")).strip();
    }
  }

  private final List<String> lines = new ArrayList<>();
  private final RowChoice chosen;
  private final Consumer<String> progress;
  private boolean anySlower;
  private boolean anyFailed;

  Regressions(RowChoice chosen, Consumer<String> progress) {
    this.chosen = chosen;
    this.progress = progress;
  }

  void compare(Build now, Build before, int pods) throws Exception {
    String benchmarks = now.root.resolve("benchmarks/target/classes") + File.pathSeparator;
    for (Map.Entry<String, Case> row : JmhSuite.ours(JmhSuite.Sizes.FULL).entrySet()) {
      Case work = row.getValue();
      measure(
          row.getKey(),
          () ->
              Contestant.bout(
                  work, benchmarks + now.product(), work, benchmarks + before.product()));
    }
    try (FileCommands commands = new FileCommands(pods)) {
      for (String command : FileCommands.ALL) {
        measure(
            "plimsoll " + command, () -> commands.bout(command, now.launcher(), before.launcher()));
      }
    }
  }

  /** A row that either build cannot run is undecided, and leaves the table incomplete. */
  void measure(String what, Callable<Contestant.Bout> round) throws Exception {
    if (!chosen.has(what)) {
      return;
    }
    Samples nanos = new Samples();
    Contestant.Bout bout;
    do {
      try {
        bout = round.call();
      } catch (IOException e) {
        anyFailed = true;
        progress.accept(what + ": " + e.getMessage());
        lines.add(LINE.formatted(what, "", "", "one build failed", "", "undecided"));
        return;
      }
      nanos.add(bout.first().nanos(), bout.second().nanos());
      progress.accept("%s, round %d: %.3f".formatted(what, nanos.count(), nanos.ratio()));
    } while (nanos.count() < chosen.rounds().orElse(LEAST_ROUNDS)
        || (chosen.rounds().isEmpty() && nanos.count() < MOST_ROUNDS && Shift.isOpen(nanos)));
    Shift shift = Shift.of(nanos);
    anySlower |= shift == Shift.SLOWER;
    lines.add(
        LINE.formatted(
            what,
            Ratios.time(nanos.first()),
            Ratios.time(nanos.second()),
            String.format(Locale.ROOT, "%.2f %s", nanos.ratio(), nanos.spread()),
            bout.allocation(),
            shift.name().toLowerCase(Locale.ROOT)));
  }

  /** Returns 1 if a row is slower, and else 2 if one could not be measured or none was chosen. */
  int exitStatus() {
    return anySlower ? 1 : anyFailed || lines.isEmpty() ? 2 : 0;
  }

  /** Returns it as Markdown that also reads well in a terminal. */
  @Override
  public String toString() {
    return LINE.formatted("work", "now", "before", "now / before", "allocated", "verdict")
        + LINE.formatted("", "", "", "", "", "").replace(' ', '-')
        + String.join("", lines);
  }
}
