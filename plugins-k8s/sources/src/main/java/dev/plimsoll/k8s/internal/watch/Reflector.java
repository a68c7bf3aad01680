package dev.plimsoll.k8s.internal.watch;

import static java.net.HttpURLConnection.HTTP_GONE;

import dev.plimsoll.formats.codec.UnknownFieldException;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.formats.types.Trees;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.client.Discovery;
import dev.plimsoll.k8s.internal.client.Refusal;
import dev.plimsoll.k8s.model.Polling;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Value;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a lister's sink current. Its type may come and go, or be one that can only be polled. */
final class Reflector extends WatchLoop implements Runnable {
  private static final String PAGE = "limit=2500";

  /** How long a poll may go unanswered before the type is stale. */
  private static final Duration POLL_GRACE = Duration.ofSeconds(10);

  /** How often an absent type is looked for in what discovery has already read. */
  private static final Duration WHILE_ABSENT = Duration.ofSeconds(1);

  private final ServerSource source;
  private final WatchTarget selection;
  private final Decoder decoder;
  private final ListerSink sink;
  private final Duration pollInterval;

  /** The type that the sink has objects of; null if it has none. */
  private @Nullable ApiType listed;

  Reflector(ServerSource source, WatchTarget selection, Decoder decoder, ListerSink sink) {
    super(source.client, source.watchdog, source.settings);
    this.source = source;
    this.selection = selection;
    this.decoder = decoder;
    this.sink = sink;
    pollInterval = source.settings.get(Polling.INTERVAL);
  }

  @Override
  public void run() {
    if (source.settings.get(Settings.FOLLOW)) {
      followUntilInterrupted();
    } else {
      source.discovery.type(selection.kind()).ifPresentOrElse(this::list, this::absent);
    }
  }

  @Override
  protected Duration follow() {
    Duration mostAge = health.isCurrent() ? pollInterval : Discovery.RECENT;
    Optional<ApiType> discovered = source.discovery.currentType(selection.kind(), mostAge);
    // A server that has just started serves custom types before its discovery names them.
    Optional<ApiType> found =
        discovered.or(() -> Optional.ofNullable(listed).filter(this::isServed));
    if (found.isEmpty()) {
      absent();
      return WHILE_ABSENT;
    }
    if (!found.get().watchable()) {
      list(found.get());
      return pollInterval;
    }
    try {
      return watchUntilLost(found.get());
    } catch (UnknownFieldException e) {
      return Duration.ZERO; // The watch goes on as JSON, from the event that could not be read.
    }
  }

  @Override
  protected boolean needsList(ApiType type) {
    return !type.equals(listed);
  }

  private void absent() {
    if (listed != null || !health.isCurrent()) {
      listed("", POLL_GRACE, () -> sink.relist().commit());
    }
    health.expectWithin(POLL_GRACE);
    listed = null;
  }

  private boolean isServed(ApiType type) {
    try {
      presentVersion(type);
      return true;
    } catch (PlimsollException e) {
      if (Refusal.mayBeGone(e)) {
        return false;
      }
      throw e;
    }
  }

  /** Lists without pages if the pages' version expires, since it may well do so again. */
  @Override
  protected void list(ApiType type) {
    try {
      list(type, PAGE);
    } catch (PlimsollException e) {
      if (!Refusal.hasStatus(e, HTTP_GONE)) {
        throw e;
      }
      list(type, "limit=0");
    }
  }

  private void list(ApiType type, String limit) {
    try {
      readPages(type, limit);
    } catch (UnknownFieldException e) {
      readPages(type, limit); // The decoder asks for JSON from now on.
    }
  }

  /** Asks for a page as soon as it is named, so that the server makes it as we decode the last. */
  private void readPages(ApiType type, String limit) {
    ListerSink.Relist relist = health.call(sink::relist);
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
            ask.accept("&continue=" + ApiType.escape(token));
          }
        };
    Consumer<Value> add =
        item -> {
          health.expectWithin(POLL_GRACE);
          health.report(() -> relist.add(typed(item, type)));
        };
    Value metadata = Value.of(null);
    try {
      for (ask.accept(""); !pages.isEmpty(); pages.remove().close()) {
        metadata = pages.element().read(body -> decoder.readList(body, head, add));
      }
    } finally {
      pages.forEach(ApiClient.Call::close);
    }
    listed(metadata.get("resourceVersion").text(), pollInterval.plus(POLL_GRACE), relist::commit);
    listed = type;
  }

  @Override
  protected String path(ApiType type, String query) {
    return selection.path(type, query);
  }

  @Override
  protected String accept(ApiType type) {
    return decoder.accept(false);
  }

  @Override
  protected void readWatch(ApiType type, InputStream body, Events events) throws IOException {
    decoder.readWatch(
        body,
        (event, object) -> {
          if (event.equals("ERROR")) {
            throw refusal(type, object);
          }
          events.accept(event, () -> apply(event, object, type));
        });
  }

  private String apply(String event, Value object, ApiType type) {
    switch (event) {
      case "ADDED", "MODIFIED" -> sink.put(typed(object, type));
      case "DELETED" ->
          sink.delete(object.at("metadata.namespace").text(), object.at("metadata.name").text());
      case "BOOKMARK" -> {}
      default -> throw refusal(type, object);
    }
    return object.at("metadata.resourceVersion").text();
  }

  @Override
  protected void onCaughtUp() {
    sink.caughtUp();
  }

  @Override
  protected void onSilence() {
    sink.behind("the API server has stopped answering");
  }

  @Override
  protected void onFailure(PlimsollException cause) {
    sink.failed(cause);
  }

  /** A list's items have no version, and metadata alone has that of meta.k8s.io. */
  private static Value typed(Value object, ApiType type) {
    if (!(object.json().orElse(null) instanceof Map<?, ?>)) {
      throw object.malformed("an item is not an object");
    }
    Map<String, @Nullable Object> members = Trees.members(object.json().orElseThrow());
    members.put("apiVersion", type.kind().apiVersion());
    members.put("kind", type.kind().kind());
    return object;
  }
}
