package dev.plimsoll.core;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs reports. Thread-safe. Core implements it; methods may be added. */
public interface Reports {
  /**
   * Returns the plugins' reports whose questions can all be answered, in the order of the plugins'
   * names.
   */
  List<Report> all();

  /** Returns the plugins' views of those reports. */
  List<PageView> views();

  /** Returns the report of a name, such as {@code vpa audit}. */
  default Optional<Report> named(String name) {
    return all().stream().filter(report -> report.name().equals(name)).findFirst();
  }

  /**
   * Has the resolvers that a report will ask declare their fields. A host that runs several reports
   * prepares them all first, so that no type is listed twice. Does no I/O.
   */
  void prepare(Report report);

  /**
   * Runs a report, which need not be a plugin's. The result has the state of each source that it
   * rests on.
   *
   * @throws PlimsollException if there can be no answer
   */
  Result run(Report report, Arguments arguments);

  /** Like {@link #run(Report, Arguments)}, with what hears how far a long report has come. */
  Result run(Report report, Arguments arguments, Consumer<String> progress);

  /** Returns what a shell should offer for one of a report's options, given what has been typed. */
  List<String> complete(Report report, Option<?> option, Arguments earlier, String typed);

  /** Returns the cluster that is named by the result of a report that reads these sources. */
  ClusterRef clusterBehind(Predicate<Report.Source> reads);
}
