package dev.plimsoll.benchmarks.process;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** A command that is run several times against one cluster. A wrong answer ends the benchmark. */
final class Timed {
  private final String name;
  private final int rounds;
  private final Callable<Run> command;
  private final Predicate<Run> isRight;
  private final List<Run> runs = new ArrayList<>();

  Timed(String name, int rounds, Callable<Run> command, Predicate<Run> isRight) {
    this.name = name;
    this.rounds = rounds;
    this.command = command;
    this.isRight = isRight;
  }

  /**
   * Runs the commands in turn, so that a drift in the machine's speed touches all alike. One with
   * fewer rounds than the others has them at even intervals.
   */
  static void interleave(Collection<Timed> commands, int mostRounds, Consumer<String> progress)
      throws Exception {
    int total = Math.min(mostRounds, commands.stream().mapToInt(one -> one.rounds).max().orElse(0));
    for (int round = 0; round < total; round++) {
      for (Timed command : commands) {
        if (command.runs.size() * total <= round * Math.min(command.rounds, total)) {
          progress.accept(
              "round %d of %d, %s: %.2f s"
                  .formatted(round + 1, total, command.name, command.run().seconds()));
        }
      }
    }
  }

  private Run run() throws Exception {
    Run run = command.call();
    checkState(isRight.test(run), "%s gave a wrong or partial answer", name);
    runs.add(run.withoutOutput());
    return run;
  }

  boolean hasRun() {
    return !runs.isEmpty();
  }

  PeerChart.Entrant as(String label) {
    return new PeerChart.Entrant(
        label, median(Run::seconds), range(Run::residentMegabytes).getMax());
  }

  /** Returns the median of the wall times. */
  Figure seconds() {
    return new Figure(List.of(this), () -> median(Run::seconds));
  }

  /** Returns the highest of the resident sizes. */
  Figure resident() {
    return new Figure(List.of(this), () -> range(Run::residentMegabytes).getMax());
  }

  private double median(ToDoubleFunction<Run> figure) {
    return Quantiles.median().compute(runs.stream().mapToDouble(figure).toArray());
  }

  private DoubleSummaryStatistics range(ToDoubleFunction<Run> figure) {
    return runs.stream().mapToDouble(figure).summaryStatistics();
  }

  /** Returns how the times were spread, as Markdown that also reads well in a terminal. */
  static String spreadOf(Collection<Timed> commands) {
    int width = commands.stream().mapToInt(one -> one.name.length()).max().orElse(1);
    String line = "| %-" + width + "s | %4s | %8s | %8s | %8s | %9s | %8s |%n";
    StringBuilder table =
        new StringBuilder(
            line.formatted("command", "runs", "median", "least", "most", "processor", "resident"));
    table.append(line.formatted("", "", "", "", "", "", "").replace(' ', '-'));
    for (Timed one : commands) {
      table.append(
          line.formatted(
              one.name,
              one.runs.size(),
              time(one.median(Run::seconds)),
              time(one.range(Run::seconds).getMin()),
              time(one.range(Run::seconds).getMax()),
              time(one.median(Run::cpuSeconds)),
              String.format(Locale.ROOT, "%,.0f MB", one.range(Run::residentMegabytes).getMax())));
    }
    return table.toString();
  }

  private static String time(double seconds) {
    return String.format(Locale.ROOT, "%.2f s", seconds);
  }
}
