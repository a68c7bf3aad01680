package dev.plimsoll.server.internal.http;

import dev.plimsoll.render.Document;
import dev.plimsoll.server.internal.parts.Parts;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The routes under {@code /api/v1}. A report's parameters are its command's flags, in camel case.
 */
record Api(Parts parts) {
  private static final String ROOT = "/api/v1/";
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  /** Returns the document at a path, if there is such a route. */
  Optional<Fields> answer(String path, QueryString query) {
    if (path.equals(ROOT + "status")) {
      return Optional.of(status());
    }
    if (path.equals(ROOT + "reports")) {
      return Optional.of(
          status().put("reports", parts.servedReports().stream().map(Api::describe).toList()));
    }
    for (Report report : parts.reports()) {
      if (path.equals(ROOT + routeOf(report))) {
        Arguments arguments = query.argumentsOf(report);
        return Optional.of(Document.of(parts.request(report, arguments, LONGEST_WAIT).get()));
      }
    }
    return Optional.empty();
  }

  Fields status() {
    return Document.of(
        Result.of(Table.of(List.of()))
            .withFields(new Fields().put("parts", parts.names()))
            .withSources(parts.sources())
            .withCluster(parts.cluster()));
  }

  static String routeOf(Report report) {
    return report.name().replace(' ', '/');
  }

  private static Fields describe(Report report) {
    return new Fields()
        .put("name", report.name())
        .put("description", report.description())
        .put("part", report.part())
        .put("route", ROOT + routeOf(report))
        .put("onDemand", report.is(Report.Trait.ON_DEMAND))
        .put("parameters", QueryString.parametersOf(report).keySet());
  }
}
