package dev.plimsoll.server.internal.page;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The reports that only the page has. They read no kind that the served reports would not. */
public final class Lookups {
  private Lookups() {}

  public static List<Report> beside(List<Report> served) {
    Set<String> names = served.stream().map(Report::name).collect(toSet());
    Explorable kinds = new Explorable(names.contains("nodes"), names.contains("vpa audit"));
    List<Report> lookups = new ArrayList<>();
    if (names.contains("storage")) {
      lookups.add(KeyList.REPORT);
    }
    if (kinds.nodes() || kinds.autoscalers()) {
      lookups.addAll(
          List.of(
              ObjectSearch.among(kinds), ObjectFacts.among(kinds), ObjectFacts.podsAmong(kinds)));
    }
    if (kinds.autoscalers()) {
      lookups.add(Autoscalers.REPORT);
    }
    return lookups;
  }

  /** Returns the result of a look-up that has only JSON. */
  static Result resultOf(Fields json) {
    return resultOf(json, List.of());
  }

  /** The same for one that holds many rows, by which the server's cache weighs it. */
  static Result resultOf(Fields json, List<?> held) {
    return Result.of(Table.of(held)).withFields(json);
  }
}
