package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.plimsoll.render.internal.Document;
import dev.plimsoll.render.internal.MainRows;
import dev.plimsoll.server.internal.parts.Parts;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.internal.Names;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Column;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The routes under {@code /api/v1}. A report's parameters are its command's flags, in camel case.
 */
record Api(Parts parts) {
  private static final String ROOT = "/api/v1/";
  private static final String TABLES = ROOT + "reports/";
  private static final int MOST_TABLE_ROWS = 1_000;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  /** Returns the document at a path, if there is such a route. */
  Optional<Fields> answer(String path, String query) {
    if (path.equals(ROOT + "status")) {
      return Optional.of(status());
    }
    if (path.equals(ROOT + "reports")) {
      return Optional.of(
          status().put("reports", parts.servedReports().stream().map(Api::describe).toList()));
    }
    for (Report report : parts.reports()) {
      boolean asTable = path.equals(TABLES + routeOf(report));
      if (asTable || path.equals(ROOT + routeOf(report))) {
        Result result = parts.request(report, arguments(report, query), LONGEST_WAIT).get();
        return Optional.of(
            Document.of(
                asTable
                    ? result.withFields(
                        table(MainRows.of(result, false, true).orElse(result.table())))
                    : result));
      }
    }
    return Optional.empty();
  }

  Fields status() {
    return Document.of(
        Result.of(Table.of(List.of()))
            .withFields(new Fields().put("parts", parts.names()))
            .withSources(parts.sources()));
  }

  private static String routeOf(Report report) {
    return report.name().replace(' ', '/');
  }

  private static Fields describe(Report report) {
    return new Fields()
        .put("name", report.name())
        .put("description", report.description())
        .put("part", report.part())
        .put("route", ROOT + routeOf(report))
        .put("onDemand", report.is(Report.Trait.ON_DEMAND))
        .put("parameters", parameters(report).keySet());
  }

  private static Map<String, Option<?>> parameters(Report report) {
    Map<String, Option<?>> parameters = new LinkedHashMap<>();
    report.options().stream()
        .filter(option -> option.setting().isEmpty())
        .forEach(option -> parameters.put(Names.camel(option.name()), option));
    return parameters;
  }

  private static Arguments arguments(Report report, String query) {
    Map<String, Option<?>> parameters = parameters(report);
    Map<String, List<String>> given = new HashMap<>();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
      String[] halves = pair.split("=", 2);
      Option<?> option = parameters.get(URLDecoder.decode(halves[0], UTF_8));
      if (option == null) {
        throw PlimsollException.invalidArgument("the parameters here are " + parameters.keySet());
      }
      given
          .computeIfAbsent(option.name(), first -> new ArrayList<>())
          .add(halves.length == 2 ? URLDecoder.decode(halves[1], UTF_8) : "true");
    }
    return Arguments.parse(report, given).fromRemoteCaller();
  }

  /**
   * Returns a table as the page shows it: each cell as text and, so that it can be sorted, as a
   * number.
   */
  private static <T> Fields table(Table<T> table) {
    List<Column<T>> columns =
        table.columns().stream()
            .filter(column -> !column.isWide() && !column.title().isEmpty())
            .toList();
    Function<T, List<Fields>> cells =
        row ->
            columns.stream()
                .map(
                    column ->
                        new Fields()
                            .put("text", column.text(row))
                            .put(
                                "number",
                                column.value(row) instanceof Number number ? number : null))
                .toList();
    return new Fields()
        .put(
            "columns",
            Lists.transform(
                columns,
                column ->
                    new Fields()
                        .put("field", column.field())
                        .put("title", column.title())
                        .put("unit", column.unit())))
        .put("rowCount", table.rows().size())
        .put("rows", table.limit(MOST_TABLE_ROWS).rows().stream().map(cells).toList());
  }
}
