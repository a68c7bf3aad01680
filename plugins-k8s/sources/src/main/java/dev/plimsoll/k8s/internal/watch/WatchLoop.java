package dev.plimsoll.k8s.internal.watch;

import static dev.plimsoll.spi.PlimsollException.Code.UNAVAILABLE;
import static java.net.HttpURLConnection.HTTP_GONE;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.client.Refusal;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * Keeps one type current, on one thread. A subclass lists the type and decodes its events.
 *
 * <p>After a failure the watch resumes from the last version, and the type is listed again only if
 * the server no longer has that version. A watch does not say when it has replayed what was missed.
 * So the server is first asked for its present version, and the type stays stale until the watch
 * has reached that version, or a short watch has run its time with nothing to send. The second case
 * is the usual one for a quiet type, since versions count the changes of all types together.
 */
public abstract class WatchLoop {
  private static final Logger LOG = System.getLogger(WatchLoop.class.getName());

  private static final String METADATA_ONLY =
      ApiClient.JSON + ";g=meta.k8s.io;v=v1;as=PartialObjectMetadataList," + ApiClient.JSON;
  private static final Duration CATCH_UP_WATCH = Duration.ofSeconds(2);

  /** How late the end of a watch may be before the type is stale. */
  private static final Duration WATCH_GRACE = Duration.ofSeconds(5);

  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(5);

  /** A restart expires every replica's version at once, so their lists are spread over this. */
  private static final Duration RELIST_SPREAD = Duration.ofSeconds(3);

  /** An event that fails this often in a row cannot be got past, except by a list. */
  private static final int MOST_FAILED_EVENTS = 3;

  /** Takes the events of a watch. */
  protected interface Events {
    /**
     * Takes an event of type ADDED, MODIFIED, DELETED or BOOKMARK.
     *
     * @param change applies the event, and returns its version
     */
    void accept(String event, Supplier<String> change);
  }

  final WatchHealth health = new WatchHealth(this::onSilence);
  private final ApiClient client;
  private final Watchdog watchdog;
  private final Duration renewal;

  /** Where the next watch starts; empty if the type must be listed. */
  private String version = "";

  private Duration pause = SHORTEST_PAUSE;
  private int failedEvents;

  protected WatchLoop(ApiClient client, Watchdog watchdog, Settings settings) {
    this.client = client;
    this.watchdog = watchdog;
    renewal = settings.get(KubernetesSettings.WATCH_RENEWAL);
  }

  /** Makes one attempt, usually by {@link #watchUntilLost}, and returns the wait until the next. */
  protected abstract Duration follow();

  /** Lists the type, and ends by calling {@link #listed}. */
  protected abstract void list(ApiType type);

  /** Returns the path of a list or a watch that has this query. */
  protected abstract String path(ApiType type, String query);

  /** Returns the Accept header of a watch. */
  protected abstract String accept(ApiType type);

  /** Passes on each event until the stream ends, and throws {@link #refusal} for an ERROR. */
  protected abstract void readWatch(ApiType type, InputStream body, Events events)
      throws IOException;

  /** Is called once all that was missed has been applied. */
  protected abstract void onCaughtUp();

  /** Is called, on the watchdog's thread, once the server has been silent for too long. */
  protected abstract void onSilence();

  /** Is called after each attempt that fails. */
  protected abstract void onFailure(PlimsollException cause);

  /** Returns whether to list again although the watch could go on. It is asked between watches. */
  protected boolean needsList(ApiType type) {
    return false;
  }

  /** Returns the most that the pause between attempts grows to. */
  protected Duration longestPause() {
    return LONGEST_PAUSE;
  }

  /** Follows the type until the thread is interrupted. */
  public final void followUntilInterrupted() {
    Subscription guarded = watchdog.watch(health);
    try (guarded) {
      while (true) {
        Thread.sleep(attempt().toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Nothing ends the attempts: a host may exit on an Error, but one that carries on gets its type
   * back.
   */
  private Duration attempt() {
    try {
      Duration wait = follow();
      pause = SHORTEST_PAUSE;
      return wait;
    } catch (PlimsollException e) {
      return lost(e);
    } catch (RuntimeException | Error e) {
      version = "";
      try {
        return lost(Threads.failureOf("kubernetes", e));
      } finally {
        Threads.escalateIfError(e);
      }
    }
  }

  /** Lists the type if it must, and watches it. This ends only by throwing. */
  protected final Duration watchUntilLost(ApiType type) {
    while (true) {
      if (version.isEmpty() || failedEvents >= MOST_FAILED_EVENTS || needsList(type)) {
        list(type);
      }
      if (health.isCurrent()) {
        watch(type, jitter(renewal, 75), Long.MAX_VALUE);
      } else {
        catchUp(type);
      }
    }
  }

  /** Commits a list that was made at a version, from which the next watch starts. */
  protected final void listed(String atVersion, Duration nextWithin, Runnable commit) {
    health.listed(commit, nextWithin);
    version = atVersion;
    failedEvents = 0;
  }

  private Duration lost(PlimsollException cause) {
    if (!Thread.currentThread().isInterrupted()) {
      LOG.log(Level.DEBUG, "lost a watch", cause);
      health.failed(() -> onFailure(cause));
    }
    pause = Collections.min(List.of(pause.multipliedBy(2), longestPause()));
    Duration wait = jitter(pause, 50);
    if (Refusal.hasStatus(cause, HTTP_GONE)) {
      version = "";
      return wait.plus(jitter(RELIST_SPREAD, 0));
    }
    return wait.plus(Collections.min(List.of(Refusal.retryAfter(cause), LONGEST_RETRY_AFTER)));
  }

  /** Returns a random part of the time, so that replicas and types do not all act at once. */
  private static Duration jitter(Duration time, int leastPercent) {
    return time.multipliedBy(ThreadLocalRandom.current().nextInt(leastPercent, 101)).dividedBy(100);
  }

  /** Replays what was missed, or lists if the server's versions do not go on from ours. */
  private void catchUp(ApiType type) {
    long present = number(presentVersion(type));
    // The server goes back to an earlier version when its etcd is restored from a backup.
    if (number(version) < 0 || present < number(version)) {
      list(type);
      return;
    }
    health.startCatchingUp(CATCH_UP_WATCH.plus(WATCH_GRACE));
    boolean changed;
    do {
      changed = watch(type, CATCH_UP_WATCH, present);
    } while (changed && number(version) < present);
    health.caughtUp(this::onCaughtUp);
  }

  /** Lists one object. The server reads that from etcd, so this also fails while etcd is down. */
  final String presentVersion(ApiType type) {
    String field = "metadata.resourceVersion";
    return client
        .getDocument(
            "list " + type.name(), path(type, "limit=1"), METADATA_ONLY, Projection.of(field))
        .at(field)
        .text();
  }

  /** Returns -1 for a version that is no number, as an extension server's may be. */
  private static long number(String version) {
    return version.matches("\\d{1,18}") ? Long.parseLong(version) : -1;
  }

  /**
   * Watches until the server ends the watch on time, and returns whether any object changed.
   *
   * @param currentAt the version at which a replay is over
   */
  private boolean watch(ApiType type, Duration length, long currentAt) {
    Duration timeout = Duration.ofSeconds(Math.max(1, length.toSeconds()));
    String query =
        "watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + timeout.toSeconds()
            + "&resourceVersion="
            + ApiType.escape(version);
    health.expectWithin(timeout.plus(WATCH_GRACE));
    return client.get(
        "watch " + type.name(),
        path(type, query),
        accept(type),
        timeout,
        body -> new Watch(type, timeout, currentAt).read(body));
  }

  /** A watch that the server has accepted. */
  private final class Watch {
    private final ApiType type;
    private final Duration timeout;
    private final long currentAt;
    private final long start = System.nanoTime();
    private boolean changed;

    Watch(ApiType type, Duration timeout, long currentAt) {
      this.type = type;
      this.timeout = timeout;
      this.currentAt = currentAt;
    }

    boolean read(InputStream body) throws IOException {
      heard();
      readWatch(type, body, this::apply);
      if (elapsed().compareTo(timeout.dividedBy(2)) < 0) {
        throw new PlimsollException(UNAVAILABLE, "the server ended the watch of " + type.name());
      }
      pause = SHORTEST_PAUSE;
      return changed;
    }

    private void apply(String event, Supplier<String> change) {
      failedEvents++; // Until it has been applied.
      version = health.call(change);
      changed |= !event.equals("BOOKMARK");
      failedEvents = 0;
      heard();
    }

    /** A watch may run past its time while it has a backlog to send. */
    private void heard() {
      Duration left = timeout.minus(elapsed());
      health.expectWithin(left.isNegative() ? WATCH_GRACE : left.plus(WATCH_GRACE));
      if (!health.isCurrent() && number(version) >= currentAt) {
        health.caughtUp(WatchLoop.this::onCaughtUp);
      }
    }

    private Duration elapsed() {
      return Duration.ofNanos(System.nanoTime() - start);
    }
  }

  /** Returns the failure for the {@code Status} with which the server has ended a watch. */
  protected static PlimsollException refusal(ApiType type, Value status) {
    return ApiClient.refused(
        "watch " + type.name(),
        (int) status.get("code").integer().orElse(HTTP_GONE),
        status.get("message").text());
  }
}
