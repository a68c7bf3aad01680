package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.plimsoll.render.Document;
import dev.plimsoll.render.Json;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.resolver.Reason;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** What a route answers. None of it is sent until all of its body has been written. */
public record Reply(int status, Map<String, String> headers, Body body) {
  /** Writes a body, once. */
  @FunctionalInterface
  public interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  static Reply of(int status, String type, Body body) {
    return new Reply(
        status,
        Map.of(
            "Content-Type", type, "X-Content-Type-Options", "nosniff", "Cache-Control", "no-store"),
        body);
  }

  static Reply text(int status, String line) {
    return of(status, "text/plain; charset=utf-8", out -> out.write((line + "\n").getBytes(UTF_8)));
  }

  static Reply json(int status, Fields document) {
    return of(
        status,
        "application/json",
        out -> {
          Writer text = new OutputStreamWriter(out, UTF_8);
          Json.write(document, text, false);
          text.append('\n').flush();
        });
  }

  /** Returns a failure in the API's form, with whatever else the document says. */
  static Reply failure(int status, Fields document, Reason why) {
    return json(status, document.put("complete", false).put("error", why));
  }

  /** Returns a failure that says nothing of the sources, so that anybody may see it. */
  static Reply failure(int status, String code, String message) {
    return failure(
        status, Document.of(Result.of(Table.of(List.of()))), new Reason(code, message, ""));
  }

  static Reply overloaded(String why) {
    return failure(503, Reason.UNAVAILABLE, why + "; try again").with("Retry-After", "1");
  }

  Reply with(String header, String value) {
    return new Reply(
        status,
        ImmutableMap.<String, String>builder().putAll(headers).put(header, value).buildOrThrow(),
        body);
  }
}
