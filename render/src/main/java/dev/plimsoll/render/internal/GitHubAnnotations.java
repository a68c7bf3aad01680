package dev.plimsoll.render.internal;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.internal.Names;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import java.io.PrintWriter;

/** Writes diagnostics as the workflow commands by which GitHub Actions annotates a pull request. */
final class GitHubAnnotations {
  private GitHubAnnotations() {}

  static void write(Result result, PrintWriter out) {
    for (Diagnostic found : result.diagnostics()) {
      Reason reason = found.reason();
      String level = found.severity() == Severity.NONE ? "notice" : Names.of(found.severity());
      String place =
          found
              .origin()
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
    for (SourceStatus source : result.sources()) {
      if (source.state() != SourceStatus.State.SYNCED) {
        out.println("::warning title=Incomplete::" + text(source.name() + ": " + source.message()));
      }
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
