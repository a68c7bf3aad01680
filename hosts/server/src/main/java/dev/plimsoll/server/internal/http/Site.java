package dev.plimsoll.server.internal.http;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.plimsoll.server.internal.parts.Parts;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Base64;
import org.eclipse.jetty.server.Request;

/** The page and the JSON API. */
public final class Site implements Route {
  private static final String POLICY =
      "default-src 'self'; script-src 'self' 'sha256-"
          + hashOfImportMap()
          + "'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

  private final Api api;
  private final PageApi pageApi;

  public Site(Parts parts) {
    api = new Api(parts);
    pageApi = new PageApi(parts);
  }

  @Override
  public Reply answer(Request request) {
    String path = request.getHttpURI().getDecodedPath();
    return Asset.at(path)
        .or(() -> pageApi.script(path))
        .map(Site::serve)
        .orElseGet(() -> document(path, request));
  }

  private static Reply serve(Asset asset) {
    return Reply.of(
            200, asset.type() + "; charset=utf-8", out -> out.write(asset.text().getBytes(UTF_8)))
        .with("Content-Security-Policy", POLICY);
  }

  private Reply document(String path, Request request) {
    try {
      QueryString query =
          QueryString.parse(requireNonNullElse(request.getHttpURI().getQuery(), ""));
      return api.answer(path, query)
          .or(() -> pageApi.answer(path, query))
          .map(document -> Reply.json(200, document))
          .orElseGet(() -> fail(404, new Reason(Reason.NOT_FOUND, "there is no such route", "")));
    } catch (PlimsollException e) {
      return switch (e.code()) {
        case INVALID_ARGUMENT -> fail(400, new Reason("BadRequest", e.getMessage(), ""));
        case INVALID_INPUT -> fail(404, new Reason(Reason.NOT_FOUND, e.getMessage(), ""));
        default -> fail(503, Reason.of(e));
      };
    }
  }

  private Reply fail(int status, Reason why) {
    return Reply.failure(status, api.status(), why);
  }

  /** An import map cannot be a file of its own, so the policy allows that one inline script. */
  private static String hashOfImportMap() {
    String map =
        Asset.named("index.html")
            .orElseThrow()
            .text()
            .replaceFirst("(?s).*\"importmap\">(.*?)</script>.*", "$1");
    return Base64.getEncoder().encodeToString(Hashing.sha256().hashString(map, UTF_8).asBytes());
  }
}
