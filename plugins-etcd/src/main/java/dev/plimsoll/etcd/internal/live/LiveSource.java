package dev.plimsoll.etcd.internal.live;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.advice.Etcdctl;
import dev.plimsoll.etcd.internal.advice.MaintenanceAdvisor;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.toolkit.Threads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/*
 * One thread reads from one member at a time, and moves to the next on any failure. It lists, and
 * then watches; after a failure it resumes where it was if etcd's history still includes that, and
 * otherwise lists again. At each heartbeat a second thread surveys the members, so that one that is
 * down delays no change.
 */
public final class LiveSource implements StorageSource {
  private static final Logger LOG = System.getLogger(LiveSource.class.getName());
  private static final Duration SHORTEST_BACKOFF = Duration.ofMillis(100);
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(5);
  private static final int SCAN_ATTEMPTS = 3;

  private final Supplier<Connector> connectors;
  private final Etcdctl etcdctl;
  private final Settings settings;
  private final MemberSurvey survey;
  private final Threads reader = Threads.single("etcd", "etcd");
  private final Threads surveyor = Threads.single("etcd", "etcd-survey");
  private volatile MemberSurvey.Result lastSurvey = MemberSurvey.Result.NONE;

  // These are confined to the reader's thread.
  private final Map<Integer, PlimsollException> failuresByRoute = new LinkedHashMap<>();
  private Duration backoff = SHORTEST_BACKOFF;
  private @Nullable WatchPosition position;
  private Watch.@Nullable End lastWatchEnd;
  private Future<?> runningSurvey = CompletableFuture.completedFuture(StoreFacts.NONE);

  private LiveSource(Supplier<Connector> connectors, Etcdctl etcdctl, Settings settings) {
    this.connectors = connectors;
    this.etcdctl = etcdctl;
    this.settings = settings;
    this.survey = new MemberSurvey(settings.find(EtcdSettings.QUOTA));
  }

  /** Returns a source with connections of its own. It checks the settings, and opens nothing. */
  public static StorageSource of(Settings settings) {
    List<String> problems = new ArrayList<>();
    ConnectionSettings connection = ConnectionSettings.of(settings, problems);
    boolean follows = settings.get(Settings.FOLLOW);
    return of(
        () -> new GrpcConnector(connection, follows), connection.etcdctl(), settings, problems);
  }

  static StorageSource of(
      Supplier<Connector> connectors, Etcdctl etcdctl, Settings settings, List<String> found) {
    List<String> problems = new ArrayList<>(found);
    if (settings.get(EtcdSettings.HISTORY) && settings.get(Settings.FOLLOW)) {
      problems.add(
          "etcd.history: is of one moment and cannot be followed; leave out --watch, or set follow"
              + " to false");
    }
    if (!problems.isEmpty()) {
      throw PlimsollException.invalidSettings(problems);
    }
    return new LiveSource(connectors, etcdctl, settings);
  }

  @Override
  public ClusterRef cluster() {
    return etcdctl.cluster();
  }

  @Override
  public KeyLayout layout() {
    return settings.get(EtcdSettings.PREFIX);
  }

  @Override
  public void start(StorageSink sink) {
    reader.run(
        sink::failed,
        () -> {
          try (Connector connector = connectors.get()) {
            readFromAnyMember(connector, sink);
          }
        });
  }

  private void readFromAnyMember(Connector connector, StorageSink sink) {
    boolean follow = settings.get(Settings.FOLLOW);
    for (int route = 0;
        !Thread.currentThread().isInterrupted();
        route = (route + 1) % connector.routes()) {
      try (Connection etcd = connector.open(route)) {
        try {
          if (!follow) {
            load(etcd, sink);
            return;
          }
          follow(etcd, sink);
        } finally {
          stopSurvey();
        }
      } catch (PlimsollException e) {
        LOG.log(Level.DEBUG, "lost a member", e);
        failuresByRoute.put(route, e);
        if (failuresByRoute.size() < connector.routes()) {
          sink.behind(e.getMessage());
          continue;
        }
        sink.failed(allFailures());
        if (!follow) {
          return;
        }
        failuresByRoute.clear();
        backOff();
      }
    }
  }

  /** Returns when a new list is needed. */
  private void follow(Connection etcd, StorageSink sink) {
    if (position != null && !position.canResumeOn(etcd)) {
      sink.behind(
          "etcd was compacted or restored since revision "
              + position.revision()
              + "; listing again");
      position = null;
    }
    if (position == null) {
      load(etcd, sink);
    } else {
      startSurvey(etcd, sink);
    }
    WatchPosition from = requireNonNull(position);
    // The watch starts at our own revision, not the next. etcd would accept the next even if it had
    // just been compacted, and then leave out a delete made at that revision. The exception is when
    // our own revision may be the one that did not fit in a message.
    long startRevision = from.revision() + (lastWatchEnd == Watch.End.MESSAGE_TOO_LARGE ? 1 : 0);
    lastWatchEnd = null;
    lastWatchEnd =
        new Watch(etcd, from, sink, settings.get(EtcdSettings.HEARTBEAT))
            .run(startRevision, () -> onHeartbeat(etcd, sink));
    position = null;
    sink.behind("the changes since revision " + from.revision() + " cannot be had; listing again");
  }

  private void onHeartbeat(Connection etcd, StorageSink sink) {
    failuresByRoute.clear();
    backoff = SHORTEST_BACKOFF;
    if (runningSurvey.isDone()) {
      startSurvey(etcd, sink);
    }
  }

  private void load(Connection etcd, StorageSink sink) {
    startSurvey(etcd, sink);
    if (settings.get(EtcdSettings.HISTORY)) {
      Reload reload = sink.replay();
      commit(reload, SnapshotDownload.replay(etcd, reload));
      return;
    }
    for (int attempt = 1; ; attempt++) {
      try {
        Reload reload = sink.reload();
        WatchPosition listed = RangeScan.list(etcd, reload);
        commit(reload, listed.revision());
        position = listed;
        return;
      } catch (PlimsollException e) {
        if (attempt == SCAN_ATTEMPTS || !Failures.isRevisionGone(e)) {
          throw e;
        }
      }
    }
  }

  /** Waits for the survey, so that the first report comes with its members and alarms. */
  private void commit(Reload reload, long revision) {
    Threads.resultOf(runningSurvey);
    reload.commit(revision);
  }

  private void startSurvey(Connection etcd, StorageSink sink) {
    stopSurvey();
    runningSurvey =
        surveyor.submit(
            () -> {
              MemberSurvey.Result result = survey.take(etcd);
              // A survey that was stopped has lost its connection, and says nothing of the members.
              if (!Thread.currentThread().isInterrupted()) {
                lastSurvey = result;
                sink.describe(result.facts());
              }
              return result;
            });
  }

  /**
   * A survey contains etcd's failures, so whatever it threw is a bug or an error. It is rethrown.
   */
  private void stopSurvey() {
    if (!runningSurvey.cancel(true) && !runningSurvey.isCancelled()) {
      Threads.resultOf(runningSurvey);
    }
  }

  private PlimsollException allFailures() {
    PlimsollException first = failuresByRoute.values().iterator().next();
    String message =
        failuresByRoute.values().stream()
            .map(PlimsollException::getMessage)
            .distinct()
            .collect(joining("\n"));
    return new PlimsollException(first.code(), message, first);
  }

  private void backOff() {
    try {
      Thread.sleep(backoff.toMillis());
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
    backoff = Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
  }

  @Override
  public Map<String, PlimsollException> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
    try (Connector connector = connectors.get()) {
      new LiveValues(layout(), wanted, fields, visitor).readFromAnyMember(connector);
    }
    return Map.of();
  }

  @Override
  public List<Advice> advise(long revision, Usage totals, StoreFacts facts) {
    MemberSurvey.Result surveyed = lastSurvey;
    return new MaintenanceAdvisor(revision, totals, facts, etcdctl, true)
        .advice(surveyed.alarmsFailure(), surveyed.compactedRevision());
  }

  @Override
  public void close() {
    reader.close();
    surveyor.close();
  }
}
