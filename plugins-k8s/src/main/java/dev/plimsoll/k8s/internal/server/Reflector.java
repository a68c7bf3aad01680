package dev.plimsoll.k8s.internal.server;

import static dev.plimsoll.spi.PlimsollException.Code.UNAVAILABLE;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_GONE;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.plimsoll.formats.internal.UnknownFieldException;
import dev.plimsoll.k8s.internal.KnownType;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.Threads;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.client.Refusal;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/*
 * Keeps one type's sink current, on one thread: it lists in pages, then watches.
 *
 * After a failure the watch resumes from the last version, and the type is listed again only if the
 * server no longer has that version. A watch does not say when it has replayed what was missed. So
 * the server is first asked for its present version, and the type stays stale until the watch has
 * reached that version, or a short watch has run its time with nothing to send. The second case is
 * the usual one for a quiet type, since versions count the changes of all types together.
 */
final class Reflector implements Runnable {
  private static final Logger LOG = System.getLogger(Reflector.class.getName());

  private static final String PAGE = "limit=2500";
  private static final String METADATA_ONLY =
      ApiClient.JSON + ";g=meta.k8s.io;v=v1;as=PartialObjectMetadataList," + ApiClient.JSON;
  private static final Duration CATCH_UP_WATCH = Duration.ofSeconds(2);

  /** How late the end of a watch may be before the type is stale. */
  private static final Duration WATCH_GRACE = Duration.ofSeconds(5);

  /** How long a poll may go unanswered before the type is stale. */
  private static final Duration POLL_GRACE = Duration.ofSeconds(10);

  /** How often an absent type is looked for in what discovery has already read. */
  private static final Duration WHILE_ABSENT = Duration.ofSeconds(1);

  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(5);

  /** A restart expires every replica's version at once, so their lists are spread over this. */
  private static final Duration RELIST_SPREAD = Duration.ofSeconds(3);

  /** An event that fails this often in a row cannot be got past, except by a list. */
  private static final int MOST_FAILED_EVENTS = 3;

  private final ServerSource source;
  private final Selection selection;
  private final Decoder decoder;
  private final TimedSink sink;
  private final Duration pollInterval;

  /** The type that the sink has objects of; null if it has none. */
  private @Nullable KnownType listed;

  /** Where the next watch starts; empty if the type must be listed. */
  private String version = "";

  private Duration pause = SHORTEST_PAUSE;
  private int failedEvents;

  Reflector(ServerSource source, Selection selection, Decoder decoder, ListerSink sink) {
    this.source = source;
    this.selection = selection;
    this.decoder = decoder;
    this.sink = new TimedSink(sink);
    pollInterval = source.settings.get(KubernetesSettings.POLL_INTERVAL);
  }

  @Override
  public void run() {
    if (!source.settings.get(Settings.FOLLOW)) {
      source.discovery.type(selection.kind()).ifPresentOrElse(this::list, this::absent);
      return;
    }
    Subscription guarded = source.watchdog.watch(sink);
    try (guarded) {
      while (true) {
        Thread.sleep(attempt().toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Returns how long to wait before the next attempt. Nothing ends the attempts: a host may exit on
   * an Error, but one that carries on gets its type back.
   */
  private Duration attempt() {
    try {
      return follow();
    } catch (PlimsollException e) {
      return lost(e);
    } catch (RuntimeException | Error e) {
      version = "";
      try {
        return lost(Threads.failureOf(e));
      } finally {
        Thread thread = Thread.currentThread();
        if (e instanceof Error) {
          thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
        }
      }
    }
  }

  private Duration follow() {
    Duration mostAge = sink.isCurrent() ? pollInterval : Discovery.RECENT;
    Optional<KnownType> discovered = source.discovery.type(selection.kind(), mostAge);
    // A server that has just started serves custom types before its discovery names them.
    Optional<KnownType> found =
        discovered.or(() -> Optional.ofNullable(listed).filter(this::isServed));
    if (found.isEmpty()) {
      absent();
      return WHILE_ABSENT;
    }
    KnownType type = found.get();
    if (!type.watchable()) {
      list(type);
      pause = SHORTEST_PAUSE;
      return pollInterval;
    }
    if (version.isEmpty() || !type.equals(listed) || failedEvents >= MOST_FAILED_EVENTS) {
      list(type);
    }
    Duration renewal = source.settings.get(KubernetesSettings.WATCH_RENEWAL);
    while (true) {
      if (sink.isCurrent()) {
        watch(type, jitter(renewal, 75), Long.MAX_VALUE);
      } else {
        catchUp(type);
      }
    }
  }

  private Duration lost(PlimsollException cause) {
    if (!Thread.currentThread().isInterrupted()) {
      LOG.log(Level.DEBUG, "lost " + selection.kind(), cause);
      sink.failed(cause);
    }
    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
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

  private void absent() {
    if (listed != null || !sink.isCurrent()) {
      sink.commit(sink.relist(), POLL_GRACE);
    }
    sink.expectWithin(POLL_GRACE);
    listed = null;
    pause = SHORTEST_PAUSE;
  }

  /** The rights to a type are often removed along with it, and a refusal comes before a 404. */
  private boolean isServed(KnownType type) {
    try {
      presentVersion(type);
      return true;
    } catch (PlimsollException e) {
      if (Refusal.hasStatus(e, HTTP_NOT_FOUND) || Refusal.hasStatus(e, HTTP_FORBIDDEN)) {
        return false;
      }
      throw e;
    }
  }

  /** Lists without pages if the pages' version expires, since it may well do so again. */
  private void list(KnownType type) {
    try {
      list(type, PAGE);
    } catch (PlimsollException e) {
      if (!Refusal.hasStatus(e, HTTP_GONE)) {
        throw e;
      }
      list(type, "limit=0");
    }
  }

  private void list(KnownType type, String limit) {
    try {
      readPages(type, limit);
    } catch (UnknownFieldException e) {
      readPages(type, limit); // The decoder asks for JSON from now on.
    }
  }

  /** Asks for a page as soon as it is named, so that the server makes it as we decode the last. */
  private void readPages(KnownType type, String limit) {
    ListerSink.Relist relist = sink.relist();
    Queue<ApiClient.Call> pages = new ArrayDeque<>();
    Consumer<String> ask =
        query ->
            pages.add(
                source.client.begin(
                    "list " + type.name(),
                    selection.path(type, limit + query),
                    decoder.accept(true),
                    Duration.ZERO));
    Consumer<Value> head =
        metadata -> {
          String token = metadata.get("continue").text();
          if (!token.isEmpty()) {
            ask.accept("&continue=" + KnownType.escape(token));
          }
        };
    Consumer<Value> add =
        item -> {
          sink.expectWithin(POLL_GRACE);
          sink.report(any -> relist.add(typed(item, type)));
        };
    Value metadata = Value.of(null);
    try {
      for (ask.accept(""); !pages.isEmpty(); pages.remove().close()) {
        metadata = pages.element().read(body -> decoder.readList(body, head, add));
      }
    } finally {
      pages.forEach(ApiClient.Call::close);
    }
    sink.commit(relist, pollInterval.plus(POLL_GRACE));
    listed = type;
    version = metadata.get("resourceVersion").text();
    failedEvents = 0;
  }

  /** Replays what was missed, or lists if the server's versions do not go on from ours. */
  private void catchUp(KnownType type) {
    long present = number(presentVersion(type));
    // The server goes back to an earlier version when its etcd is restored from a backup.
    if (number(version) < 0 || present < number(version)) {
      list(type);
      return;
    }
    sink.startCatchingUp(CATCH_UP_WATCH.plus(WATCH_GRACE));
    boolean changed;
    do {
      changed = watch(type, CATCH_UP_WATCH, present);
    } while (changed && number(version) < present);
    sink.caughtUp();
  }

  /** Lists one object. The server reads that from etcd, so this also fails while etcd is down. */
  private String presentVersion(KnownType type) {
    String field = "metadata.resourceVersion";
    return source
        .client
        .getDocument(
            "list " + type.name(),
            selection.path(type, "limit=1"),
            METADATA_ONLY,
            Projection.of(field))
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
  private boolean watch(KnownType type, Duration length, long currentAt) {
    Duration timeout = Duration.ofSeconds(Math.max(1, length.toSeconds()));
    String query =
        "watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + timeout.toSeconds()
            + "&resourceVersion="
            + KnownType.escape(version);
    sink.expectWithin(timeout.plus(WATCH_GRACE));
    return source.client.get(
        "watch " + type.name(),
        selection.path(type, query),
        decoder.accept(false),
        timeout,
        body -> new Watch(type, timeout, currentAt).read(body));
  }

  /** A watch that the server has accepted. */
  private final class Watch {
    private final KnownType type;
    private final Duration timeout;
    private final long currentAt;
    private final long start = System.nanoTime();
    private boolean changed;

    Watch(KnownType type, Duration timeout, long currentAt) {
      this.type = type;
      this.timeout = timeout;
      this.currentAt = currentAt;
    }

    boolean read(InputStream body) throws IOException {
      heard();
      decoder.readWatch(body, this::apply);
      if (elapsed().compareTo(timeout.dividedBy(2)) < 0) {
        throw new PlimsollException(UNAVAILABLE, "the server ended the watch of " + type.name());
      }
      pause = SHORTEST_PAUSE;
      return changed;
    }

    private void apply(String event, Value object) {
      failedEvents++; // Until it has been applied.
      switch (event) {
        case "ADDED", "MODIFIED" -> sink.report(to -> to.put(typed(object, type)));
        case "DELETED" ->
            sink.report(
                to ->
                    to.delete(
                        object.at("metadata.namespace").text(), object.at("metadata.name").text()));
        case "BOOKMARK" -> {}
        default ->
            throw ApiClient.refused(
                "watch " + type.name(),
                (int) object.get("code").integer().orElse(HTTP_GONE),
                object.get("message").text());
      }
      changed |= !event.equals("BOOKMARK");
      version = object.at("metadata.resourceVersion").text();
      failedEvents = 0;
      heard();
    }

    /** A watch may run past its time while it has a backlog to send. */
    private void heard() {
      Duration left = timeout.minus(elapsed());
      sink.expectWithin(left.isNegative() ? WATCH_GRACE : left.plus(WATCH_GRACE));
      if (!sink.isCurrent() && number(version) >= currentAt) {
        sink.caughtUp();
      }
    }

    private Duration elapsed() {
      return Duration.ofNanos(System.nanoTime() - start);
    }
  }

  /** A list's items have no version, and metadata alone has that of meta.k8s.io. */
  private static Value typed(Value object, KnownType type) {
    if (!(object.json().orElse(null) instanceof Map<?, ?> members)) {
      throw object.malformed("an item is not an object");
    }
    Map<Object, Object> copy = new HashMap<>(members);
    copy.put("apiVersion", type.kind().apiVersion());
    copy.put("kind", type.kind().kind());
    return Value.of(copy);
  }
}
