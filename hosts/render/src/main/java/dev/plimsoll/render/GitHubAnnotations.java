package dev.plimsoll.render;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import java.io.PrintWriter;
import java.util.Map;

/** Writes diagnostics as the workflow commands by which GitHub Actions annotates a pull request. */
final class GitHubAnnotations {
  private static final int MOST_SHOWN = 10;

  private GitHubAnnotations() {}

  /** GitHub shows only the first of each level, so what speaks of the whole comes first. */
  static void write(Result result, PrintWriter out) {
    String gaps =
        result.sources().stream()
            .filter(source -> source.state() != SourceStatus.State.SYNCED)
            .map(source -> text(source.name() + ": " + source.message()))
            .collect(joining("%0A"));
    if (!gaps.isEmpty()) {
      out.println("::warning title=Incomplete::" + gaps);
    }
    Map<Severity, Long> counts =
        result.diagnostics().stream().collect(groupingBy(Diagnostic::severity, counting()));
    long warnings = counts.getOrDefault(Severity.WARNING, 0L) + (gaps.isEmpty() ? 0 : 1);
    if (warnings > MOST_SHOWN || counts.values().stream().anyMatch(count -> count > MOST_SHOWN)) {
      out.println(
          "::notice title=More findings::Not all of the "
              + result.diagnostics().size()
              + " findings are shown as annotations. The step's log has them all.");
    }
    for (Diagnostic found : result.diagnostics()) {
      Reason reason = found.reason();
      String level =
          found.severity() == Severity.NONE ? "notice" : Unit.TEXT.format(found.severity());
      String place =
          ReviewPaths.fileOf(found)
              .map(
                  origin ->
                      "file=" + property(ReviewPaths.of(origin)) + ",line=" + origin.line() + ",")
              .orElse("");
      out.println(
          "::"
              + level
              + " "
              + place
              + "title="
              + property(reason.code())
              + "::"
              + text(reason.message())
              + (reason.fix().isEmpty() ? "" : "%0AFix: " + text(reason.fix())));
    }
  }

  /** With no line break left in it, text from a cluster cannot start a command of its own. */
  private static String text(String text) {
    return Text.printable(text).replace("%", "%25");
  }

  private static String property(String value) {
    return text(value).replace(":", "%3A").replace(",", "%2C");
  }
}
