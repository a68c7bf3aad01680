package dev.plimsoll.server.internal.http;

import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import dev.plimsoll.render.Format;
import dev.plimsoll.render.Printer;
import dev.plimsoll.server.internal.page.Cells;
import dev.plimsoll.server.internal.page.Excerpt;
import dev.plimsoll.server.internal.page.Explorable;
import dev.plimsoll.server.internal.parts.Glance;
import dev.plimsoll.server.internal.parts.Parts;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.toolkit.paging.Paging;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The routes under {@code /page}, which only the page uses and which may change with it. Each gives
 * one page of one list, and answers at once: with the last result while a newer is made, or else
 * with {@code pending}.
 */
final class PageApi {
  private static final String ROOT = "/page/";
  private static final String CATALOG = ROOT + "catalog";
  private static final String STATUS = ROOT + "status";

  /**
   * What lies behind a route.
   *
   * @param document gives the fields that hold the lists
   */
  private record Target(Report report, BiFunction<Result, Paging, Fields> document) {}

  private final Parts parts;
  private final List<PageView> views;
  private final List<Report> ofObjects;
  private final Map<String, Target> targets = new HashMap<>();

  PageApi(Parts parts) {
    this.parts = parts;
    views = parts.views();
    ofObjects = new Explorable(views).lookups();
    for (Report report : parts.reports()) {
      add("reports/" + Api.routeOf(report), report, (result, paging) -> result.fields());
      add("tables/" + Api.routeOf(report), report, Cells::of);
      if (report.is(Report.Trait.SCRIPT)) {
        add("scripts/" + Api.routeOf(report), report, (result, paging) -> scriptOf(result));
      }
    }
    Stream.concat(ofObjects.stream(), views.stream().flatMap(view -> view.lookups().stream()))
        .forEach(lookup -> add(Api.routeOf(lookup), lookup, (result, paging) -> result.fields()));
    for (PageView view : views) {
      view.summaries()
          .forEach((name, summary) -> add(name, view.report(), onceForEachResult(summary)));
    }
  }

  private void add(String route, Report report, BiFunction<Result, Paging, Fields> document) {
    String path = ROOT + route;
    if (List.of(CATALOG, STATUS).contains(path)
        || targets.putIfAbsent(path, new Target(report, document)) != null) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_PLUGIN,
          "the look-up \"" + route + "\" needs another name, since the page already has " + path);
    }
  }

  /** A summary goes through the whole result, so it is kept for as long as that is. */
  private static BiFunction<Result, Paging, Fields> onceForEachResult(
      Function<Result, Fields> summary) {
    Map<Fields, Fields> known = new MapMaker().weakKeys().makeMap();
    return (result, paging) ->
        known.computeIfAbsent(result.fields(), first -> summary.apply(result));
  }

  /** Returns what {@code -o script} prints. */
  private static Fields scriptOf(Result result) {
    StringWriter text = new StringWriter();
    Printer.of(Format.SCRIPT).print(result, new PrintWriter(text));
    return new Fields().put("script", text.toString());
  }

  /** Returns the script of a plugin's view at a path, if there is one. */
  Optional<Asset> script(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    return views.stream()
        .filter(view -> path.equals("/" + pathOf(view, name)))
        .findFirst()
        .flatMap(view -> view.script(name))
        .map(text -> new Asset(name, text));
  }

  private static String pathOf(PageView view, String script) {
    return "views/" + Api.routeOf(view.report()) + "/" + script;
  }

  /** Returns the document at a path, if there is such a route. */
  Optional<Fields> answer(String path, QueryString query) {
    if (path.equals(CATALOG)) {
      return Optional.of(
          new Fields()
              .put("reports", Lists.transform(parts.servedReports(), PageApi::describe))
              .put("scripts", Lists.transform(views, view -> "./" + pathOf(view, PageView.MAIN)))
              .put("hasObjects", !ofObjects.isEmpty())
              .put("parts", parts.names())
              .put("partsOfTheStoreLeftOut", parts.ofTheStoreLeftOut()));
    }
    if (path.equals(STATUS)) {
      return Optional.of(new Api(parts).status().put("recording", parts.recording()));
    }
    return Optional.ofNullable(targets.get(path)).map(target -> answer(target, query));
  }

  private Fields answer(Target target, QueryString query) {
    Report report = target.report;
    Set<String> own = QueryString.parametersOf(report).keySet();
    Paging paging = new Paging(query.only(Paging::isParameter).argumentsOf(Paging.DECLARATION));
    Arguments arguments =
        query.only(name -> own.contains(name) || !Paging.isParameter(name)).argumentsOf(report);
    return parts
        .glance(report, arguments, renewal(report, paging))
        .map(
            glance ->
                head(glance)
                    .put("recording", parts.recordingBehind(report))
                    .putAll(Excerpt.of(target.document.apply(glance.result(), paging), paging)))
        .orElseGet(
            () -> new Fields().put("pending", true).put("step", parts.stepOf(report, arguments)));
  }

  private static Glance.Renewal renewal(Report report, Paging paging) {
    if (paging.wantsFresh()) {
      return Glance.Renewal.NOW;
    }
    boolean simulates = report.is(Report.Trait.WHOLE_CLUSTER) && report.is(Report.Trait.ON_DEMAND);
    return simulates || report.reads(Report.Source.STORAGE)
        ? Glance.Renewal.SPARING
        : Glance.Renewal.USUAL;
  }

  private static Fields head(Glance glance) {
    return new Fields()
        .put("ageSeconds", glance.age().toMillis() / 1e3)
        .put("renewing", glance.renewing())
        .put("aim", Excerpt.aim(glance.result()))
        .put("behind", Excerpt.behind(glance.result()));
  }

  private static Fields describe(Report report) {
    return new Fields()
        .put("name", report.name())
        .put("description", report.description())
        .put("onDemand", report.is(Report.Trait.ON_DEMAND))
        .put(
            "parameters",
            QueryString.parametersOf(report).entrySet().stream()
                .filter(entry -> !Set.of(Option.SORT_BY, Option.TOP).contains(entry.getValue()))
                .map(entry -> describe(entry.getKey(), entry.getValue()))
                .toList());
  }

  private static Fields describe(String name, Option<?> option) {
    return new Fields()
        .put("name", name)
        .put("description", option.description())
        .put("takesValue", option.takesValue());
  }
}
