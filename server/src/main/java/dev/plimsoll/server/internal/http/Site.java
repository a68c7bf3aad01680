package dev.plimsoll.server.internal.http;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Format;
import dev.plimsoll.reports.internal.output.Printer;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.server.internal.Parts;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.resolver.Reason;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;

/** The page and the JSON API. */
public final class Site implements Route {
  private static final String POLICY =
      "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action"
          + " 'none'";
  private static final String JSON = "application/json";

  private final Parts parts;

  public Site(Parts parts) {
    this.parts = parts;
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
    Optional<Result> result;
    try {
      result =
          new Api(parts, requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""))
              .answer(path);
    } catch (IllegalArgumentException e) {
      fail(exchange, 400, "BadRequest", String.valueOf(e.getMessage()));
      return;
    } catch (PlimsollException e) {
      boolean ours = e.code() != INVALID_INPUT;
      fail(
          exchange,
          ours ? 503 : 404,
          ours ? Reason.of(e).code() : Reason.NOT_FOUND,
          e.getMessage());
      return;
    }
    if (result.isEmpty()) {
      fail(exchange, 404, Reason.NOT_FOUND, "there is no such route");
      return;
    }
    new Printer(new PrintWriter(Route.begin(exchange, 200, JSON), false, UTF_8), Format.JSON)
        .printNext(result.get());
  }

  private void fail(HttpExchange exchange, int status, String code, String message)
      throws IOException {
    Fields document =
        new Status(parts)
            .document()
            .put("complete", false)
            .put("error", Shapes.of(new Reason(code, message, "")));
    Route.begin(exchange, status, JSON).write(Printer.toJson(document).getBytes(UTF_8));
  }
}
