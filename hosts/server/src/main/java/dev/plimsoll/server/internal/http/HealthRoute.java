package dev.plimsoll.server.internal.http;

import dev.plimsoll.server.internal.parts.Parts;
import java.util.List;
import org.eclipse.jetty.server.Request;

/**
 * Readiness comes with the first read and stays: a source that fails later spoils only its part.
 */
public record HealthRoute(Parts parts) implements Route {
  @Override
  public Reply answer(Request request) {
    return switch (Request.getPathInContext(request)) {
      case "/healthz" -> Reply.text(200, "ok");
      case "/readyz" -> readiness(parts.pending());
      default -> Reply.text(404, "there is /healthz and /readyz");
    };
  }

  private static Reply readiness(List<String> obstacles) {
    return obstacles.isEmpty()
        ? Reply.text(200, "ok")
        : Reply.text(503, "waiting for " + String.join(", ", obstacles));
  }
}
