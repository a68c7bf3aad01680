package dev.plimsoll.k8s.internal.server;

import dev.plimsoll.formats.internal.UnknownFieldException;
import dev.plimsoll.k8s.internal.KnownType;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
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

/**
 * Keeps one type's sink current: it lists in pages, then watches.
 *
 * <p>A watch that ends on time is renewed where it left off. After any failure the type is listed
 * again. Resuming would be cheaper, but a watch does not say when it has caught up, nor whether the
 * server was restored in between; a list settles both.
 */
final class Reflector implements Runnable {
  private static final Logger LOG = System.getLogger(Reflector.class.getName());

  private static final int GONE = 410;
  private static final int PAGE = 2_500;
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration WHILE_ABSENT = Duration.ofSeconds(5);

  private final ServerSource source;
  private final ResourceKind kind;
  private final Decoder decoder;
  private final ListerSink sink;
  private Duration pause = SHORTEST_PAUSE;
  private String version = "";

  Reflector(ServerSource source, ResourceKind kind, Decoder decoder, ListerSink sink) {
    this.source = source;
    this.kind = kind;
    this.decoder = decoder;
    this.sink = sink;
  }

  @Override
  public void run() {
    if (!source.settings.get(Settings.FOLLOW)) {
      attempt(false);
      return;
    }
    try {
      while (true) {
        Thread.sleep(attempt(true).toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns how long to wait before the next attempt. */
  private Duration attempt(boolean follow) {
    try {
      Optional<KnownType> type = source.discovery.recentType(kind);
      if (type.isEmpty()) {
        sink.relist().commit();
        return WHILE_ABSENT;
      }
      list(type.get());
      while (follow && type.get().watchable()) {
        watch(type.get());
      }
      return source.settings.get(KubernetesSettings.POLL_INTERVAL);
    } catch (UnknownFieldException e) {
      // The decoder asks for JSON from now on.
      return attempt(follow);
    } catch (PlimsollException e) {
      if (!Thread.currentThread().isInterrupted()) {
        LOG.log(Level.DEBUG, "lost " + kind, e);
        sink.failed(e);
      }
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      // Spread out, so that a server that comes back is not met by every list at once.
      return pause.multipliedBy(ThreadLocalRandom.current().nextInt(50, 100)).dividedBy(100);
    }
  }

  /**
   * Asks for each page as soon as the one before names it, so that the server makes one while we
   * decode the other. A 404 is a failure like any other: only discovery can say that a type has
   * gone.
   */
  private void list(KnownType type) {
    String path = KnownType.path(type, source.namespace()) + "?limit=" + PAGE;
    ListerSink.Relist relist = sink.relist();
    Queue<ApiClient.Call> pages = new ArrayDeque<>();
    Consumer<String> ask =
        query ->
            pages.add(
                source.client.begin(
                    "list " + type.name(), path + query, decoder.accept(true), Duration.ZERO));
    Consumer<Value> head =
        metadata -> {
          String token = metadata.get("continue").text();
          if (!token.isEmpty()) {
            ask.accept("&continue=" + KnownType.escape(token));
          }
        };
    try {
      for (ask.accept(""); !pages.isEmpty(); pages.remove().close()) {
        Value metadata =
            pages
                .element()
                .read(body -> decoder.readList(body, head, item -> relist.add(typed(item, type))));
        version = metadata.get("resourceVersion").text();
      }
    } finally {
      pages.forEach(ApiClient.Call::close);
    }
    relist.commit();
  }

  private void watch(KnownType type) {
    Duration renewal = source.settings.get(KubernetesSettings.WATCH_RENEWAL);
    String doing = "watch " + type.name();
    String path =
        KnownType.path(type, source.namespace())
            + "?watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + Math.max(1, renewal.toSeconds())
            + "&resourceVersion="
            + KnownType.escape(version);
    long start = System.nanoTime();
    source.client.get(
        doing,
        path,
        decoder.accept(false),
        renewal,
        body -> {
          decoder.readWatch(body, (event, object) -> apply(doing, type, event, object));
          return body;
        });
    if (System.nanoTime() - start < renewal.toNanos() / 2) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE, "the server ended the watch of " + type.name());
    }
    pause = SHORTEST_PAUSE;
  }

  private void apply(String doing, KnownType type, String event, Value object) {
    switch (event) {
      case "ADDED", "MODIFIED" -> sink.put(typed(object, type));
      case "DELETED" ->
          sink.delete(object.at("metadata.namespace").text(), object.at("metadata.name").text());
      case "BOOKMARK" -> {}
      default ->
          throw ApiClient.refused(
              doing, (int) object.get("code").integer().orElse(GONE), object.get("message").text());
    }
    version = object.at("metadata.resourceVersion").text();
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
