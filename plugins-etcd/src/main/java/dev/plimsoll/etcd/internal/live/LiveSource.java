package dev.plimsoll.etcd.internal.live;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.Worker;
import dev.plimsoll.etcd.internal.advice.Maintenance;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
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
import org.jspecify.annotations.Nullable;

/*
 * One thread reads from one member at a time, and moves to the next on any failure. It lists, and
 * then watches; after a failure it resumes where it was if etcd's history still includes that, and
 * otherwise lists again. A second thread surveys the members, so that a dead one delays no event.
 */
public final class LiveSource implements StorageSource {
  private static final Logger LOG = System.getLogger(LiveSource.class.getName());
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final int HEARTBEATS_PER_SURVEY = 5;
  private static final int SCAN_ATTEMPTS = 3;

  private final Access access;
  private final Settings settings;
  private final Worker reader = new Worker("plimsoll-etcd");
  private final Worker surveyor = new Worker("plimsoll-etcd-survey");

  // Confined to the reader's thread.
  private final Map<Endpoint, PlimsollException> failures = new LinkedHashMap<>();
  private Duration pause = SHORTEST_PAUSE;
  private @Nullable Position position;
  private Future<?> survey = CompletableFuture.completedFuture(StoreFacts.NONE);
  private int heartbeats;

  private LiveSource(Access access, Settings settings) {
    this.access = access;
    this.settings = settings;
  }

  /** Checks the settings against each other, and opens nothing. */
  public static StorageSource of(Settings settings) {
    List<String> problems = new ArrayList<>();
    Access access = Access.of(settings, problems);
    if (settings.get(EtcdSettings.HISTORY) && settings.get(Settings.FOLLOW)) {
      problems.add(
          "etcd.history: is of one moment and cannot be followed; leave out --watch, or set follow"
              + " to false");
    }
    if (!problems.isEmpty()) {
      throw PlimsollException.invalidSettings(problems);
    }
    return new LiveSource(access, settings);
  }

  @Override
  public KeyLayout layout() {
    return settings.get(EtcdSettings.PREFIX);
  }

  @Override
  public void start(StorageSink sink) {
    reader.start(
        sink,
        () -> {
          try (Dialer dialer = new Dialer(access)) {
            readFromAnyMember(dialer, sink);
          }
        });
  }

  private void readFromAnyMember(Dialer dialer, StorageSink sink) {
    boolean follow = settings.get(Settings.FOLLOW);
    List<Endpoint> endpoints = access.endpoints();
    for (int next = 0;
        !Thread.currentThread().isInterrupted();
        next = (next + 1) % endpoints.size()) {
      try (Connection etcd = dialer.open(endpoints.get(next))) {
        if (!follow) {
          load(dialer, etcd, sink);
          return;
        }
        follow(dialer, etcd, sink);
      } catch (PlimsollException e) {
        LOG.log(Level.DEBUG, "lost a member", e);
        failures.put(endpoints.get(next), e);
        if (failures.size() < endpoints.size()) {
          sink.behind(e.getMessage());
          continue;
        }
        sink.failed(allFailures());
        if (!follow) {
          return;
        }
        failures.clear();
        pause();
      }
    }
  }

  /** Returns when a new list is needed. */
  private void follow(Dialer dialer, Connection etcd, StorageSink sink) {
    if (position == null || !position.isOnHistoryOf(etcd)) {
      if (position != null) {
        sink.behind(
            "etcd was compacted or restored since revision "
                + position.revision()
                + "; listing again");
      }
      load(dialer, etcd, sink);
    } else {
      startSurvey(dialer, etcd, sink);
    }
    new Watch(etcd, requireNonNull(position), sink, settings.get(EtcdSettings.HEARTBEAT))
        .run(
            () -> {
              failures.clear();
              pause = SHORTEST_PAUSE;
              if (++heartbeats % HEARTBEATS_PER_SURVEY == 0 && survey.isDone()) {
                startSurvey(dialer, etcd, sink);
              }
            });
    position = null;
    sink.behind("the changes since the last one seen are no longer to be had; listing again");
  }

  private void load(Dialer dialer, Connection etcd, StorageSink sink) {
    startSurvey(dialer, etcd, sink);
    if (settings.get(EtcdSettings.HISTORY)) {
      Reload reload = sink.replay();
      commit(reload, Download.replay(etcd, reload));
      return;
    }
    for (int attempt = 1; ; attempt++) {
      try {
        Reload reload = sink.reload();
        Position listed = new Scan(etcd, reload).run();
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

  /** Waits for the survey, so that a first picture comes with its members and alarms. */
  private void commit(Reload reload, long revision) {
    Worker.join(survey);
    reload.commit(revision);
  }

  private void startSurvey(Dialer dialer, Connection etcd, StorageSink sink) {
    survey.cancel(true);
    survey =
        surveyor.submit(
            () -> {
              StoreFacts facts = Survey.take(dialer, etcd, settings.find(EtcdSettings.QUOTA));
              sink.describe(facts);
              return facts;
            });
  }

  private PlimsollException allFailures() {
    PlimsollException first = failures.values().iterator().next();
    String message =
        failures.values().stream()
            .map(PlimsollException::getMessage)
            .distinct()
            .collect(joining("\n"));
    return new PlimsollException(first.code(), message, first);
  }

  private void pause() {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      throw Worker.interrupted(e);
    }
    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
  }

  @Override
  public Map<String, Reason> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
    new LiveValues(layout(), wanted, fields, visitor).readFromAnyMember(access);
    return Map.of();
  }

  @Override
  public List<Advice> advise(long revision, Usage totals, StoreFacts facts) {
    return new Maintenance(revision, totals, facts, access.etcdctl(), true).advice();
  }

  @Override
  public void close() {
    reader.close();
    surveyor.close();
  }
}
