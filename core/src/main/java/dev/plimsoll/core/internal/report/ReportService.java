package dev.plimsoll.core.internal.report;

import static java.util.Objects.requireNonNullElseGet;

import dev.plimsoll.core.Reports;
import dev.plimsoll.core.internal.guard.Guard;
import dev.plimsoll.core.internal.guard.GuardedPlugin;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs each report behind the guard of the plugin that declared it. */
@Singleton
public final class ReportService implements Reports {
  private final Map<Report, Guard> guards = new LinkedHashMap<>();
  private final List<Report> offered = new ArrayList<>();
  private final List<PageView> views = new ArrayList<>();
  private final ReportServices services;
  private final Questions questions;

  @Inject
  ReportService(ReportServices services, Questions questions) {
    this.services = services;
    this.questions = questions;
    for (GuardedPlugin plugin : services.plugins().all()) {
      offered.addAll(plugin.reportsOfferedAmong(services.plugins().all()));
      views.addAll(plugin.views());
      List<Report> own = new ArrayList<>(plugin.reports());
      for (PageView view : plugin.views()) {
        own.addAll(view.lookups());
        view.saved().ifPresent(own::add);
      }
      own.forEach(report -> guards.put(report, plugin.guard()));
    }
  }

  @Override
  public List<Report> all() {
    return List.copyOf(offered);
  }

  @Override
  public List<PageView> views() {
    return views.stream().filter(view -> offered.contains(view.report())).toList();
  }

  @Override
  public void prepare(Report report) {
    report.questions().forEach(questions::prepare);
  }

  @Override
  public Result run(Report report, Arguments arguments) {
    return run(report, arguments, step -> {});
  }

  @Override
  public Result run(Report report, Arguments arguments, Consumer<String> progress) {
    prepare(report);
    return new ReportRun(report, arguments, guardOf(report), services, progress).run();
  }

  @Override
  public List<String> complete(Report report, Option<?> option, Arguments earlier, String typed) {
    Guard guard = guardOf(report);
    ReportRun run = new ReportRun(report, earlier, guard, services, step -> {});
    List<String> given = earlier.all(option).stream().map(Object::toString).toList();
    return guard.call(
        "complete " + option.name(), () -> new ObjectNames(run).complete(option, given, typed));
  }

  @Override
  public ClusterRef clusterBehind(Predicate<Report.Source> reads) {
    return services.clusterBehind(reads);
  }

  private Guard guardOf(Report report) {
    return requireNonNullElseGet(
        guards.get(report),
        () -> new Guard("of the host", Thread.currentThread().getContextClassLoader()));
  }
}
