package dev.plimsoll.testkit.tools;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A connection to one tab, over the Chrome DevTools Protocol. Any thread may call. */
final class DevTools implements WebSocket.Listener {
  private static final int PATIENCE_SECONDS = 120;

  private final Map<Integer, CompletableFuture<JsonNode>> awaited = new ConcurrentHashMap<>();
  private final AtomicInteger ids = new AtomicInteger();
  private final StringBuilder message = new StringBuilder();
  private final Consumer<JsonNode> events;
  private final WebSocket socket;

  /** Connects. Events are passed on from the connection's own thread. */
  DevTools(URI tab, Consumer<JsonNode> events) {
    this.events = events;
    socket = HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(tab, this).join();
  }

  /** Calls a method and returns its result. */
  synchronized JsonNode call(String method, Map<String, ?> parameters) {
    int id = ids.incrementAndGet();
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    awaited.put(id, reply);
    Map<String, ?> request = Map.of("id", id, "method", method, "params", parameters);
    socket.sendText(JsonMapper.shared().writeValueAsString(request), true).join();
    JsonNode answer = reply.orTimeout(PATIENCE_SECONDS, SECONDS).join();
    if (answer.has("error")) {
      throw new IllegalStateException(method + ": " + answer.get("error"));
    }
    return answer.path("result");
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    message.append(part);
    if (last) {
      JsonNode whole = JsonMapper.shared().readTree(message.toString());
      message.setLength(0);
      if (whole.has("id")) {
        requireNonNull(awaited.remove(whole.path("id").asInt())).complete(whole);
      } else {
        events.accept(whole);
      }
    }
    from.request(1);
    return null;
  }

  void close() {
    socket.abort();
  }
}
