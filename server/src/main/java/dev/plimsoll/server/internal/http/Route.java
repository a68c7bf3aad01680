package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;

/** Answers GET requests. */
@FunctionalInterface
public interface Route {
  void answer(HttpExchange exchange) throws IOException;

  /** Sends the head of an answer, and returns where its body goes. */
  static OutputStream begin(HttpExchange exchange, int status, String type) throws IOException {
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
    exchange.getResponseHeaders().set("Cache-Control", "no-store");
    exchange.sendResponseHeaders(status, head ? -1 : 0);
    return head ? OutputStream.nullOutputStream() : exchange.getResponseBody();
  }

  static void text(HttpExchange exchange, int status, String text) throws IOException {
    begin(exchange, status, "text/plain; charset=utf-8").write((text + "\n").getBytes(UTF_8));
  }
}
