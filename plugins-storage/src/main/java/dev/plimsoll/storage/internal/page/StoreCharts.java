package dev.plimsoll.storage.internal.page;

import static java.util.Comparator.comparingLong;

import com.google.common.collect.Comparators;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import java.util.List;
import java.util.stream.Stream;

/** What the page's charts need beyond the storage report. */
public final class StoreCharts {
  /** A smaller place would be a tile too small to see. */
  private static final int LARGEST_PLACES = 200;

  public static final Report PLACES =
      Report.named("places", "Lists the largest pairs of a resource and a namespace.")
          .reads(Report.Source.STORAGE)
          .from(
              (arguments, context) ->
                  rows(
                      context.storage().report().byPlace().entrySet().stream()
                          .collect(
                              Comparators.greatest(
                                  LARGEST_PLACES,
                                  comparingLong(place -> place.getValue().totalBytes())))
                          .stream()
                          .map(place -> KeyList.figures(place.getKey(), place.getValue()))));

  public static final Report TREND =
      Report.named("trend", "Gives the store's size since the server started.")
          .reads(Report.Source.STORAGE)
          .from(
              (arguments, context) ->
                  rows(
                      context.storage().activity().stream()
                          .flatMap(activity -> activity.trend().stream())
                          .map(
                              size ->
                                  new Fields()
                                      .put("time", size.time())
                                      .put("bytes", size.bytes()))));

  private StoreCharts() {}

  private static Result rows(Stream<Fields> rows) {
    return Result.of(Table.of(List.of())).withFields(new Fields().put("rows", rows.toList()));
  }
}
