package dev.plimsoll.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.render.Document;
import dev.plimsoll.render.MainRows;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The commands that the demo shows: those of {@code tour.txt} that the plugins offer. */
final class Tour {
  /**
   * One command of the tour.
   *
   * @param field its name in the JSON
   * @param brief whether a person is shown only its main table
   */
  private record Stop(
      String field, int rows, boolean brief, String line, ReportCommand command, Invocation call) {}

  private final List<Stop> stops;

  private Tour(List<Stop> stops) {
    this.stops = stops;
  }

  static Tour read(Invocation demo) throws IOException {
    List<Command> commands = RootCommand.commands(demo.catalog().plugins());
    List<Stop> stops = new ArrayList<>();
    for (String entry : Resources.readLines(Resources.getResource(Tour.class, "tour.txt"), UTF_8)) {
      if (entry.startsWith("#")) {
        continue;
      }
      List<String> cells = Splitter.on('|').trimResults().splitToList(entry);
      CommandWords line = CommandWords.split(List.of(cells.get(3).split(" ")), commands);
      // A word that is left over is that of an absent command, whose first word names another.
      boolean named = line.rest().isEmpty() || line.rest().get(0).startsWith("-");
      if (named && line.command(commands).orElse(null) instanceof ReportCommand command) {
        Invocation call =
            new Invocation(
                demo.terminal(), demo.catalog(), new Syntax(line, commands).parse(line.rest()));
        stops.add(
            new Stop(
                cells.get(0),
                Integer.parseInt(cells.get(1)),
                cells.get(2).equals("table"),
                cells.get(3),
                command,
                call));
      }
    }
    if (stops.isEmpty()) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_PLUGIN, "none of the demo's reports is installed");
    }
    return new Tour(stops);
  }

  /** Gives a builder the settings that the stops' flags stand for. */
  Plimsoll.Builder configure(Plimsoll.Builder sources) {
    for (Stop stop : stops) {
      stop.call
          .values()
          .forEach(
              (flag, values) ->
                  flag.settings().forEach(setting -> sources.set(setting, values.get(0))));
    }
    return sources;
  }

  /** Runs each stop. One CSV has one shape, so it is the first report's. */
  Result run(Plimsoll plimsoll, Output output) {
    stops.forEach(stop -> plimsoll.reports().prepare(stop.command.report()));
    Map<Stop, Result> results = new LinkedHashMap<>();
    Fields json = new Fields();
    for (Stop stop : stops) {
      Arguments arguments = output.fit(stop.command.arguments(stop.call));
      Result result =
          plimsoll
              .reports()
              .run(
                  stop.command.report(),
                  arguments.tableRows().isPresent() ? arguments.forTableOf(stop.rows) : arguments);
      results.put(stop, result);
      json.put(stop.field, Document.of(result));
    }
    Result first = results.values().iterator().next();
    return Result.of(first.table())
        .withFields(json)
        .withCluster(first.cluster())
        .withSources(
            results.values().stream()
                .flatMap(result -> result.sources().stream())
                .distinct()
                .toList())
        .withView(view -> results.forEach((stop, result) -> write(stop, result, view)));
  }

  private static void write(Stop stop, Result result, View view) {
    view.gap().line("$ plimsoll " + stop.line).gap();
    if (stop.brief) {
      MainRows.of(result, view.isWide(), true).ifPresent(view::table);
    } else {
      result.writeTo(view);
    }
  }
}
