package dev.plimsoll.server.internal.http;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.plimsoll.render.internal.Json;
import dev.plimsoll.server.internal.parts.Parts;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.resolver.Reason;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Optional;

/** The page and the JSON API. */
public final class Site implements Route {
  private static final String POLICY =
      "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action"
          + " 'none'";
  private static final String JSON = "application/json";

  private final Api api;
  private final PageApi pageApi;

  public Site(Parts parts) {
    api = new Api(parts);
    pageApi = new PageApi(parts);
  }

  @Override
  public void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    Optional<Asset> asset = Asset.at(path);
    if (asset.isPresent()) {
      exchange.getResponseHeaders().set("Content-Security-Policy", POLICY);
      Route.begin(exchange, 200, asset.get().type() + "; charset=utf-8")
          .write(asset.get().text().getBytes(UTF_8));
      return;
    }
    Optional<Fields> document;
    try {
      QueryString query =
          QueryString.parse(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
      document = api.answer(path, query).or(() -> pageApi.answer(path, query));
    } catch (PlimsollException e) {
      switch (e.code()) {
        case INVALID_ARGUMENT -> fail(exchange, 400, new Reason("BadRequest", e.getMessage(), ""));
        case INVALID_INPUT -> fail(exchange, 404, new Reason(Reason.NOT_FOUND, e.getMessage(), ""));
        default -> fail(exchange, 503, Reason.of(e));
      }
      return;
    }
    if (document.isPresent()) {
      send(exchange, 200, document.get());
    } else {
      fail(exchange, 404, new Reason(Reason.NOT_FOUND, "there is no such route", ""));
    }
  }

  private void fail(HttpExchange exchange, int status, Reason why) throws IOException {
    send(exchange, status, api.status().put("complete", false).put("error", why));
  }

  private static void send(HttpExchange exchange, int status, Fields document) throws IOException {
    Writer body = new OutputStreamWriter(Route.begin(exchange, status, JSON), UTF_8);
    Json.write(document, body, false);
    body.append('\n').flush();
  }
}
