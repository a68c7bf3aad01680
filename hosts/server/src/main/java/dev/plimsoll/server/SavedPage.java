package dev.plimsoll.server;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.render.Document;
import dev.plimsoll.server.internal.http.SinglePage;
import dev.plimsoll.server.internal.page.Excerpt;
import dev.plimsoll.server.internal.parts.Recordings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A report's view of the page, as one HTML file that needs no server. */
public final class SavedPage {
  private SavedPage() {}

  /**
   * Returns the file's text.
   *
   * @throws PlimsollException if the report has no view that can be saved, or its sources cannot be
   *     read
   */
  public static String of(Plimsoll plimsoll, Report report) {
    PageView view =
        plimsoll.reports().views().stream()
            .filter(one -> one.report().equals(report) && one.saved().isPresent())
            .findFirst()
            .orElseThrow(
                () -> PlimsollException.invalidArgument(report + " has no view that can be saved"));
    Result figures = plimsoll.reports().run(view.saved().orElseThrow(), Arguments.NONE);
    return SinglePage.showing(
        view,
        new Fields()
            .put("report", report.name())
            .put("savedAt", Instant.now().truncatedTo(ChronoUnit.SECONDS))
            .put("cluster", Document.of(figures.cluster()))
            .put("aim", Excerpt.aim(figures))
            .put("recording", new Recordings(plimsoll).behind(report::reads))
            .put("behind", Excerpt.behind(figures))
            .putAll(figures.fields()));
  }
}
