package dev.plimsoll.server.internal.http;

import com.sun.net.httpserver.HttpExchange;
import dev.plimsoll.server.internal.parts.Parts;
import java.io.IOException;
import java.util.List;

/**
 * Readiness comes with the first read and stays: a source that fails later spoils only its part.
 */
public record HealthRoute(Parts parts) implements Route {
  @Override
  public void answer(HttpExchange exchange) throws IOException {
    List<String> obstacles = parts.pending();
    switch (exchange.getRequestURI().getPath()) {
      case "/healthz" -> Route.text(exchange, 200, "ok");
      case "/readyz" ->
          Route.text(
              exchange,
              obstacles.isEmpty() ? 200 : 503,
              obstacles.isEmpty() ? "ok" : "waiting for " + String.join(", ", obstacles));
      default -> Route.text(exchange, 404, "there is /healthz and /readyz");
    }
  }
}
