package dev.plimsoll.core.internal.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.internal.guard.Guard;
import dev.plimsoll.core.internal.guard.Reads;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.objects.GivenObjects;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Selection;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.Resolvers;
import dev.plimsoll.spi.storage.StorageReader;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The context of one run of a report. It notes what the report could not see. */
final class ReportRun implements ReportContext {
  private final Report report;
  private final Arguments arguments;
  private final ResolverContext core;

  private final Guard guard;
  private final ReportServices services;
  private final Consumer<String> progress;
  private final Gaps gaps;
  private final Reads reads;

  ReportRun(
      Report report,
      Arguments arguments,
      Guard guard,
      ReportServices services,
      Consumer<String> progress) {
    this.progress = progress;
    this.report = report;
    this.arguments = arguments;
    this.guard = guard;
    this.services = services;
    core = services.core();
    gaps = new Gaps();
    reads = new Reads();
  }

  private ReportRun(ReportRun outer, ResolverContext branch) {
    report = outer.report;
    arguments = outer.arguments;
    guard = outer.guard;
    services = outer.services;
    progress = outer.progress;
    core = branch;
    gaps = outer.gaps;
    reads = outer.reads;
  }

  /**
   * Runs the report, and adds the sources that were read for it. One that was stale at the start
   * counts as stale.
   */
  Result run() {
    Map<String, SourceStatus> wereStale = staleSources();
    if (report.reads(Report.Source.STORAGE)) {
      reads.addStorage(core.storage()::status);
    }
    Result result =
        reads.during(
            () -> guard.call("report " + report, () -> Rehearsal.of(report.run(arguments, this))));
    if (reads.hasObjects()) {
      services.plugins().all().forEach(plugin -> reads.addAll(plugin.guard().overlayReads()));
    }
    List<SourceStatus> sources = new ArrayList<>(result.sources());
    sources.addAll(
        gaps.sources(
            reads.statuses().stream()
                .map(
                    now ->
                        now.state() == SourceStatus.State.SYNCED
                            ? wereStale.getOrDefault(now.name(), now)
                            : now)
                .toList()));
    if (report.reads(Report.Source.OBJECTS) || reads.hasObjects()) {
      core.listers()
          .coverage()
          .gaps()
          .forEach(
              gap ->
                  sources.add(new SourceStatus("coverage", SourceStatus.State.UNAVAILABLE, gap)));
    }
    return result
        .withView(view -> show(result, view))
        .withGaps(gaps.seal())
        .withSources(sources)
        .withCluster(cluster());
  }

  private Map<String, SourceStatus> staleSources() {
    return Stream.concat(
            ifConfigured(() -> List.of(core.storage().status())),
            ifConfigured(() -> core.listers().statuses()))
        .filter(status -> status.state() == SourceStatus.State.STALE)
        .collect(toMap(SourceStatus::name, status -> status, (first, other) -> first));
  }

  private static Stream<SourceStatus> ifConfigured(Supplier<List<SourceStatus>> statuses) {
    try {
      return statuses.get().stream();
    } catch (PlimsollException e) {
      return Stream.empty();
    }
  }

  private void show(Result result, View view) {
    guard.run("show " + report, () -> result.writeTo(view));
  }

  @Override
  public <A> Resolution<A> resolve(Question<A> question) {
    return ask(core, question);
  }

  @Override
  public Optional<Resolvers> beneathOverlays() {
    return services
        .beneath()
        .resolvers()
        .map(
            beneath ->
                new Resolvers() {
                  @Override
                  public <A> Resolution<A> resolve(Question<A> question) {
                    return ask(beneath, question);
                  }
                });
  }

  private <A> Resolution<A> ask(Resolvers resolvers, Question<A> question) {
    Resolution<A> resolution = reads.during(() -> resolvers.resolve(question));
    for (Reason reason : resolution.reasons()) {
      if (reason.isFailure()) {
        gaps.add(reason);
      }
    }
    return resolution;
  }

  @Override
  public void progress(String step) {
    progress.accept(step);
  }

  @Override
  public void incomplete(Reason why) {
    gaps.add(requireNonNull(why));
  }

  @Override
  public List<String> pluginsAnswering(Class<? extends Question<?>> question) {
    return services.plugins().all().stream()
        .filter(plugin -> plugin.questions().contains(question))
        .map(LoadedPlugin::name)
        .toList();
  }

  @Override
  public Clock clock() {
    return core.clock();
  }

  @Override
  public ClusterRef cluster() {
    return services.clusterBehind(report::reads);
  }

  @Override
  public Settings settings() {
    return core.settings();
  }

  @Override
  public Listers listers() {
    requireDeclared(Report.Source.OBJECTS);
    return guard.guarded(core.listers(), reads);
  }

  @Override
  public Selection selection() {
    return new UserSelection(listers(), report, arguments);
  }

  @Override
  public StorageReader storage() {
    requireDeclared(Report.Source.STORAGE);
    return core.storage();
  }

  /**
   * A source that was not declared would be missing from the result's, and could be stale unseen.
   */
  private void requireDeclared(Report.Source source) {
    if (!report.reads(source)) {
      throw new IllegalStateException("the report does not declare reads(" + source + ")");
    }
  }

  @Override
  public <T> T given(List<Value> objects, Function<ReportContext, T> use) {
    try (Lifecycle owner = new Lifecycle()) {
      return use.apply(
          new ReportRun(this, services.branches().open(new GivenObjects(objects), owner)));
    }
  }

  @Override
  public <T> T withStorage(Map<String, String> settings, Function<StorageReader, T> use) {
    try (Lifecycle owner = new Lifecycle()) {
      return use.apply(services.otherStores().open(settings, owner));
    }
  }
}
