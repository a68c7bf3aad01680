package dev.plimsoll.cli.internal;

import com.google.common.collect.Maps;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.render.Document;
import dev.plimsoll.render.MainRows;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.View;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** {@code plimsoll demo}. */
final class DemoCommand implements Command {
  private static final Flag SERVE =
      Flag.of("--serve", "Serve the page on the sample, in place of printing.");

  /**
   * One report of the tour.
   *
   * @param field its name in the JSON
   * @param brief whether a person is shown only its main table
   */
  private record Stop(String field, String command, boolean brief, Result result) {}

  @Override
  public String name() {
    return "demo";
  }

  @Override
  public String description() {
    return "Runs every report on a bundled sample cluster.";
  }

  @Override
  public Map<String, String> examples() {
    return new TreeMap<>(
        Map.of(
            "", "Every report, in the terminal", "--serve", "The page, at http://127.0.0.1:8090"));
  }

  @Override
  public List<Flag> flags() {
    return List.of(SERVE, ServeCommand.HTTP, Output.FORMAT);
  }

  @Override
  public int run(Invocation call) throws IOException, InterruptedException {
    Output output = new Output(call, Optional.empty());
    call.refuse(
        List.of(call.has(SERVE) ? Output.FORMAT : ServeCommand.HTTP),
        (call.has(SERVE) ? "with " : "without ") + SERVE);
    try (Sample sample = Sample.unpack()) {
      Plimsoll.Builder sources = sample.sources(call.catalog().builder());
      if (call.has(SERVE)) {
        return ServeCommand.untilStopped(
            ServeCommand.bindPage(PlimsollServer.builder(), call).start(sources),
            call,
            sample::close);
      }
      try (Plimsoll plimsoll = sources.start()) {
        output.print(tour(stops(plimsoll, output)), plimsoll);
        return 0;
      }
    }
  }

  private static List<Stop> stops(Plimsoll plimsoll, Output output) {
    plimsoll.reports().all().forEach(plimsoll.reports()::prepare);
    BiFunction<String, Map<String, String>, Result> run =
        (name, given) -> {
          Report report = plimsoll.reports().named(name).orElseThrow();
          Arguments arguments =
              output.fit(Arguments.parse(report, Maps.transformValues(given, List::of)));
          return plimsoll
              .reports()
              .run(
                  report,
                  arguments.tableRows().isPresent()
                      ? arguments.forTableOf(given.isEmpty() ? 8 : 5)
                      : arguments);
        };
    String pod =
        "pod/"
            + plimsoll
                .listers()
                .lister(ResourceKind.of("", "Pod"), Projection.NONE)
                .inNamespace("shop")
                .get(0)
                .name();
    Map<String, String> ofPod = Map.of("namespace", "shop", "object", pod);
    return List.of(
        new Stop("storage", "storage", false, run.apply("storage", Map.of())),
        new Stop(
            "storageByNamespace",
            "storage --by namespace",
            true,
            run.apply("storage", Map.of("by", "namespace"))),
        new Stop(
            "storageByKey", "storage --by key", true, run.apply("storage", Map.of("by", "key"))),
        new Stop(
            "storageByFamily",
            "storage --by family",
            true,
            run.apply("storage", Map.of("by", "family"))),
        new Stop("storageWaste", "storage waste", true, run.apply("storage waste", Map.of())),
        new Stop("nodes", "nodes --usage declared", false, run.apply("nodes", Map.of())),
        new Stop("replicas", "replicas -A", false, run.apply("replicas", Map.of())),
        new Stop("owners", "owners -n shop " + pod, false, run.apply("owners", ofPod)),
        new Stop(
            "vpaExplain", "vpa explain -n shop " + pod, false, run.apply("vpa explain", ofPod)),
        new Stop("vpaAudit", "vpa audit -A", false, run.apply("vpa audit", Map.of())));
  }

  /** One CSV has one shape, so it is the first report's. */
  private static Result tour(List<Stop> stops) {
    Fields json = new Fields();
    stops.forEach(stop -> json.put(stop.field, Document.of(stop.result)));
    return Result.of(stops.get(0).result.table())
        .withFields(json)
        .withCluster(stops.get(0).result.cluster())
        .withSources(
            stops.stream().flatMap(stop -> stop.result.sources().stream()).distinct().toList())
        .withView(view -> stops.forEach(stop -> write(stop, view)));
  }

  private static void write(Stop stop, View view) {
    view.gap().line("$ plimsoll " + stop.command).gap();
    if (stop.brief) {
      MainRows.of(stop.result, view.isWide(), true).ifPresent(view::table);
    } else {
      stop.result.writeTo(view);
    }
  }
}
