package dev.plimsoll.core.internal.report;

import static java.util.Objects.requireNonNullElseGet;

import dev.plimsoll.core.Reports;
import dev.plimsoll.core.internal.guard.Guard;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.resolver.ResolverContext;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs each report behind the guard of the plugin that declared it. */
@Singleton
public final class ReportService implements Reports {
  private final Map<Report, Guard> guards = new LinkedHashMap<>();
  private final Plugins plugins;
  private final ResolverContext core;
  private final Questions questions;
  private final OtherStores otherStores;

  @Inject
  ReportService(
      Plugins plugins, ResolverContext core, Questions questions, OtherStores otherStores) {
    this.questions = questions;
    this.plugins = plugins;
    this.core = core;
    this.otherStores = otherStores;
    plugins
        .all()
        .forEach(plugin -> plugin.reports().forEach(report -> guards.put(report, plugin.guard())));
  }

  @Override
  public List<Report> all() {
    return List.copyOf(guards.keySet());
  }

  @Override
  public void prepare(Report report) {
    report.questions().forEach(questions::prepare);
  }

  @Override
  public Result run(Report report, Arguments arguments) {
    prepare(report);
    Guard guard = guardOf(report);
    ReportRun run = new ReportRun(report, arguments, core, plugins, guard, otherStores);
    return run.withSources(() -> guard.call("report " + report, () -> report.run(arguments, run)));
  }

  @Override
  public List<String> complete(Report report, Option<?> option, Arguments earlier, String typed) {
    Guard guard = guardOf(report);
    ReportRun run = new ReportRun(report, earlier, core, plugins, guard, otherStores);
    List<String> given = earlier.all(option).stream().map(Object::toString).toList();
    return guard.call(
        "complete " + option.name(),
        () -> List.copyOf(option.completer().complete(given, typed, run)));
  }

  private Guard guardOf(Report report) {
    return requireNonNullElseGet(
        guards.get(report),
        () -> new Guard("of the host", Thread.currentThread().getContextClassLoader()));
  }
}
