package dev.plimsoll.cli.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.plimsoll.core.ActivitySampler;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** {@code --watch}: runs a report again and again, with the rates of writing in between. */
record WatchMode(Terminal terminal, Output output, Duration interval) {
  private static final Flag WATCH =
      Flag.of("-w --watch", "Keep reporting, with write rates and the time left until the quota.");
  private static final Flag INTERVAL =
      Flag.of("--interval DURATION", "The time between a watch's reports (2s).");
  static final List<Flag> FLAGS = List.of(WATCH, INTERVAL);

  /** On a screen, the table leaves room for the headline, the busiest keys and the members. */
  private static final int OTHER_LINES = 18;

  /** A report that reads every value must not keep an unwell cluster busy all the time. */
  private static final int REST = 5;

  static Optional<WatchMode> of(Invocation call, Output output) {
    if (!call.has(WATCH)) {
      call.refuse(List.of(INTERVAL), "without --watch");
      return Optional.empty();
    }
    try {
      return Optional.of(
          new WatchMode(
              call.terminal(),
              output,
              Setting.duration("interval", "").parse(call.find(INTERVAL).orElse("2s"))));
    } catch (IllegalArgumentException e) {
      throw PlimsollException.invalidArgument("--interval: " + e.getMessage());
    }
  }

  /**
   * Ends when nobody reads the output any more, or when a result fails; and returns whether one
   * did.
   */
  boolean run(Plimsoll plimsoll, Report report, Arguments given, Predicate<Result> fails)
      throws InterruptedException {
    if (plimsoll.storage().cluster().isRecorded()) {
      throw PlimsollException.invalidArgument(
          "--watch needs a live cluster, since a snapshot does not change");
    }
    Optional<Terminal.Screen> screen = terminal.screen().filter(any -> output.isForTerminal());
    Arguments arguments =
        screen.map(size -> given.forTableOf(Math.max(3, size.lines() - OTHER_LINES))).orElse(given);
    Optional<String> problem = Optional.empty();
    try (ActivitySampler sampler = plimsoll.storage().sampleActivity(interval)) {
      for (boolean first = true; !terminal.out().checkError(); first = false) {
        long start = System.nanoTime();
        Result result = plimsoll.reports().run(report, arguments);
        long rest = first ? 0 : REST * (System.nanoTime() - start);
        show(result, plimsoll, screen, first);
        problem = tellOfChange(problem, result);
        if (fails.test(result)) {
          return true;
        }
        NANOSECONDS.sleep(Math.max(interval.toNanos(), rest));
        sampler.sample();
      }
      return false;
    }
  }

  private void show(
      Result result, Plimsoll plimsoll, Optional<Terminal.Screen> screen, boolean first) {
    if (!output.isForTerminal()) {
      output.printInSeries(result, plimsoll, terminal.out(), first);
      return;
    }
    StringWriter text = new StringWriter();
    output.printInSeries(result, plimsoll, new PrintWriter(text), first);
    terminal.out().print(screen.map(size -> size.frame(text.toString())).orElse(text + "\n"));
    terminal.out().flush();
  }

  private Optional<String> tellOfChange(Optional<String> before, Result result) {
    Optional<String> now =
        result.sources().stream()
            .filter(source -> source.state() != SourceStatus.State.SYNCED)
            .map(SourceStatus::message)
            .findFirst();
    if (!now.equals(before)) {
      terminal.warn(now.map(why -> "behind: " + why).orElse("current again"));
    }
    return now;
  }
}
