package dev.plimsoll.server.internal.parts;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.core.ActivitySampler;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.toolkit.DaemonThreads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The parts that are served from one Plimsoll: the broker, and its reports by their part.
 * Thread-safe.
 */
public final class Parts implements AutoCloseable {
  public static final String BROKER = "broker";

  /**
   * The arguments of a request that has no parameters, whose result the gauges are read from too.
   */
  public static final Arguments NO_ARGUMENTS = Arguments.NONE.fromRemoteCaller();

  private static final Logger LOG = System.getLogger(Parts.class.getName());
  private static final Duration SAMPLE_EVERY = Duration.ofSeconds(2);
  private static final int MOST_RUNS_AT_ONCE = 32;

  /** What Falco's plugin asks for, and its chart may list. Other kinds start when asked for. */
  private static final Set<String> USUAL_KINDS =
      Set.of(
          "Pod",
          "Namespace",
          "Deployment",
          "ReplicaSet",
          "DaemonSet",
          "ReplicationController",
          "Service");

  private record Request(Report report, Arguments arguments) {}

  private final Plimsoll plimsoll;
  private final boolean chosen;
  private final List<Report> reports;
  private final Map<String, List<Report>> served = new LinkedHashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("parts"));
  private final ExecutorService requestThreads =
      new ThreadPoolExecutor(
          0,
          MOST_RUNS_AT_ONCE,
          10,
          SECONDS,
          new SynchronousQueue<>(),
          DaemonThreads.named("reports"));
  private final Readiness readiness = new Readiness(threads);
  private final Map<Report, CachedReport> kept = new ConcurrentHashMap<>();
  private final RecentReports<Request> recent = new RecentReports<>();
  private final LastSynced lastSynced = new LastSynced();

  /**
   * Works out what to serve, and reads nothing yet.
   *
   * @param wanted if empty, every part that the sources allow
   * @throws PlimsollException if a wanted part does not exist or has no source, or none is left
   */
  public Parts(Plimsoll plimsoll, Set<String> wanted) {
    this.plimsoll = plimsoll;
    chosen = !wanted.isEmpty();
    reports =
        plimsoll.reports().all().stream().filter(report -> !report.is(Report.Trait.LOCAL)).toList();

    Set<String> known = new LinkedHashSet<>(List.of(BROKER));
    reports.forEach(report -> known.add(report.part()));
    if (!known.containsAll(wanted)) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_SETTINGS,
          "there is no part "
              + Sets.difference(wanted, known)
              + "; the parts are "
              + String.join(", ", known));
    }
    known.stream().filter(part -> !chosen || wanted.contains(part)).forEach(this::serveIfPossible);
    if (served.isEmpty()) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_SETTINGS,
          "there is nothing to serve; give an etcd (--endpoints), a cluster (--kubeconfig), or"
              + " both");
    }
  }

  private void serveIfPossible(String part) {
    List<Report> own = reports.stream().filter(report -> report.part().equals(part)).toList();
    List<Report> possible =
        own.stream().filter(report -> missingSource(report::reads).isEmpty()).toList();
    Optional<PlimsollException> missing =
        part.equals(BROKER)
            ? missingSource(Report.Source.OBJECTS::equals)
            : possible.isEmpty() ? missingSource(own.get(0)::reads) : Optional.empty();
    if (missing.isEmpty()) {
      served.put(part, possible);
    } else if (chosen) {
      throw missing.get();
    }
  }

  private Optional<PlimsollException> missingSource(Predicate<Report.Source> needs) {
    try {
      if (needs.test(Report.Source.STORAGE)) {
        plimsoll.storage();
      }
      if (needs.test(Report.Source.OBJECTS)) {
        plimsoll.listers();
      }
      return Optional.empty();
    } catch (PlimsollException e) {
      return Optional.of(e);
    }
  }

  /** Starts the first read of each part, in the background. */
  public void start() {
    servedReports().forEach(plimsoll.reports()::prepare);
    Optional<ActivitySampler> sampler =
        reads(Report.Source.STORAGE)
            ? Optional.of(plimsoll.storage().sampleActivity(SAMPLE_EVERY))
            : Optional.empty();
    threads.execute(() -> keepUpUntilClosed(sampler));
    served.forEach(
        (part, own) ->
            readiness.begin(
                part,
                part.equals(BROKER)
                    ? () -> plimsoll.feed().prepare(USUAL_KINDS)
                    : () -> warmUp(own)));
  }

  private void keepUpUntilClosed(Optional<ActivitySampler> sampler) {
    try {
      while (true) {
        Thread.sleep(SAMPLE_EVERY.toMillis());
        sampler.ifPresent(ActivitySampler::sample);
        lastSynced.note(sources());
        recent.trim();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      sampler.ifPresent(ActivitySampler::close);
    }
  }

  /** A part's first report decides whether it is ready. The others are only set going. */
  private void warmUp(List<Report> own) {
    if (own.stream().anyMatch(report -> report.reads(Report.Source.STORAGE))) {
      plimsoll.storage().awaitPicture(ChronoUnit.FOREVER.getDuration());
    }
    List<Report> standing =
        own.stream().filter(report -> !report.is(Report.Trait.ON_DEMAND)).toList();
    if (!standing.isEmpty()) {
      Report first = standing.get(0);
      cached(first, NO_ARGUMENTS)
          .warmUp(
              () -> first.reads(Report.Source.OBJECTS) && !plimsoll.listers().statuses().isEmpty());
    }
    standing.stream().skip(1).forEach(report -> cached(report, NO_ARGUMENTS).start());
  }

  /**
   * Starts to answer a request, and returns what waits for the answer.
   *
   * @param longest how long after the start of the run it may be waited for
   * @throws PlimsollException if the report is not served, or its part has not been read yet
   */
  public Supplier<Result> request(Report report, Arguments arguments, Duration longest) {
    requireReady(report);
    return cached(report, arguments).request(longest);
  }

  /**
   * Returns a report's newest result without waiting long, or nothing while its first is made. The
   * report may be a look-up, which has no route.
   *
   * @throws PlimsollException as {@link #request} does, and if the report fails
   */
  public Optional<Glance> glance(Report report, Arguments arguments, Glance.Renewal renewal) {
    if (awaitsFirstRead(report)) {
      return Optional.empty();
    }
    if (reports.contains(report)) {
      requireReady(report);
    }
    return cached(report, arguments).glance(renewal).map(lastSynced::backdate);
  }

  /** Returns what a report that is being run has last said of its progress, or else nothing. */
  public String stepOf(Report report, Arguments arguments) {
    return awaitsFirstRead(report)
        ? "The first read is under way…"
        : cached(report, arguments).step();
  }

  private boolean awaitsFirstRead(Report report) {
    return servedReports().contains(report) && readiness.isUnderWay(report.part());
  }

  /** Names the backup or the files that a report's last result came from. */
  public Optional<String> recordingBehind(Report report) {
    return new Recordings(plimsoll).behind(source -> report.reads(source) && reads(source));
  }

  /** Names a backup or files among the sources, once all have been read. */
  public Optional<String> recording() {
    return sources().stream().allMatch(source -> source.state() == SourceStatus.State.SYNCED)
        ? new Recordings(plimsoll).behind(this::reads)
        : Optional.empty();
  }

  private void requireReady(Report report) {
    Optional<Reason> obstacle =
        servedReports().contains(report)
            ? readiness.obstacle(report.part())
            : Optional.of(
                new Reason(Reason.UNAVAILABLE, "this server does not serve " + report, ""));
    if (obstacle.isPresent()) {
      throw obstacle.get().toFailure();
    }
  }

  /** Only a result that every scrape reads is kept for good. */
  private CachedReport cached(Report report, Arguments arguments) {
    Request request = new Request(report, arguments);
    return arguments.equals(NO_ARGUMENTS)
            && !report.is(Report.Trait.ON_DEMAND)
            && !report.gauges().isEmpty()
        ? kept.computeIfAbsent(report, first -> cache(request, threads))
        : recent.get(request, first -> cache(request, requestThreads));
  }

  private CachedReport cache(Request request, Executor on) {
    return new CachedReport(
        progress -> plimsoll.reports().run(request.report, request.arguments, progress),
        this::sources,
        on);
  }

  /** Returns every report that has a route, whether or not it is served. */
  public List<Report> reports() {
    return reports;
  }

  public List<Report> servedReports() {
    return served.values().stream().flatMap(List::stream).toList();
  }

  /** Returns the views of the reports that are served. */
  public List<PageView> views() {
    return plimsoll.reports().views().stream()
        .filter(view -> servedReports().contains(view.report()))
        .toList();
  }

  public List<String> names() {
    return List.copyOf(served.keySet());
  }

  /** Returns the parts that are about the store alone, and are not served. */
  public List<String> ofTheStoreLeftOut() {
    return reports.stream()
        .filter(
            report -> report.reads(Report.Source.STORAGE) && !report.reads(Report.Source.OBJECTS))
        .map(Report::part)
        .filter(part -> !reads(Report.Source.STORAGE))
        .distinct()
        .toList();
  }

  /** Returns the parts that readiness waits for. */
  public List<String> pending() {
    return readiness.pending(!chosen);
  }

  public List<SourceStatus> sources() {
    List<SourceStatus> sources = new ArrayList<>();
    if (reads(Report.Source.STORAGE)) {
      sources.add(plimsoll.storage().status());
    }
    if (served.containsKey(BROKER) || reads(Report.Source.OBJECTS)) {
      sources.addAll(plimsoll.listers().statuses());
    }
    return sources;
  }

  /** Returns the cluster that it serves. */
  public ClusterRef cluster() {
    return plimsoll
        .reports()
        .clusterBehind(
            source ->
                reads(source) || (source == Report.Source.OBJECTS && served.containsKey(BROKER)));
  }

  private boolean reads(Report.Source source) {
    return servedReports().stream().anyMatch(report -> report.reads(source));
  }

  @Override
  public void close() {
    List<ExecutorService> all = List.of(threads, requestThreads);
    all.forEach(ExecutorService::shutdownNow);
    if (!all.stream()
        .allMatch(
            some ->
                Uninterruptibles.awaitTerminationUninterruptibly(some, Duration.ofSeconds(2)))) {
      LOG.log(Level.DEBUG, "a report has yet to stop");
    }
  }
}
