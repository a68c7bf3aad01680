package dev.plimsoll.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** A result's diagnostics as a log in SARIF 2.1.0, which code scanning tools take. */
final class Sarif {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

  private Sarif() {}

  static Fields of(Result result) {
    List<String> codes =
        result.diagnostics().stream()
            .map(found -> found.reason().code())
            .distinct()
            .sorted()
            .toList();
    List<Fields> gaps =
        result.sources().stream()
            .filter(source -> source.state() != SourceStatus.State.SYNCED)
            .map(
                source ->
                    new Fields()
                        .put("level", "warning")
                        .put("message", message(source.name() + ": " + source.message())))
            .toList();
    Fields driver =
        new Fields()
            .put("name", "Plimsoll")
            .put(
                "rules",
                codes.stream()
                    .map(
                        code -> new Fields().put("id", code).put("shortDescription", message(code)))
                    .toList());
    Fields run =
        new Fields()
            .put("tool", Map.of("driver", driver))
            .put(
                "invocations",
                List.of(
                    new Fields()
                        .put("executionSuccessful", result.isComplete())
                        .put("toolExecutionNotifications", gaps)))
            .put(
                "results",
                result.diagnostics().stream().map(found -> result(found, codes)).toList());
    return new Fields().put("$schema", SCHEMA).put("version", "2.1.0").put("runs", List.of(run));
  }

  private static Fields result(Diagnostic found, List<String> codes) {
    Reason reason = found.reason();
    // GitHub refuses a whole log for one result that has no file, though the file need not exist.
    Optional<Origin> origin = ReviewPaths.fileOf(found);
    String path = origin.map(ReviewPaths::of).orElseGet(() -> pathFor(found.object()));
    Fields location =
        new Fields()
            .put(
                "physicalLocation",
                new Fields()
                    .put("artifactLocation", Map.of("uri", uri(path)))
                    .put(
                        "region",
                        Map.of("startLine", Math.max(1, origin.map(Origin::line).orElse(1)))));
    location.put(
        "logicalLocations",
        List.of(
            new Fields()
                .put("fullyQualifiedName", identity(found.object()))
                .put("kind", "resource")));
    return new Fields()
        .put("ruleId", reason.code())
        .put("ruleIndex", codes.indexOf(reason.code()))
        .put("level", found.severity() == Severity.NONE ? "note" : found.severity())
        .put(
            "message",
            message(reason.message() + (reason.fix().isEmpty() ? "" : ". Fix: " + reason.fix())))
        .put("locations", List.of(location))
        .put("partialFingerprints", Map.of("plimsoll/v1", fingerprint(found)));
  }

  private static String pathFor(ObjectRef object) {
    return Stream.of("kubernetes", object.namespace(), object.kind(), object.name())
        .filter(part -> !part.isEmpty())
        .collect(joining("/"));
  }

  /** In a message, brackets would make a link. */
  private static Map<String, String> message(String text) {
    return Map.of("text", text.replaceAll("[\\\\\\[\\]]", "\\\\$0"));
  }

  private static String uri(String path) {
    String escaped =
        Stream.of(path.split("/", -1))
            .map(segment -> URLEncoder.encode(segment, UTF_8).replace("+", "%20"))
            .collect(joining("/"));
    return path.startsWith("/") ? "file://" + escaped : escaped;
  }

  /**
   * It depends on no line, wording, version or UID, so a finding is the same one from run to run.
   */
  private static String fingerprint(Diagnostic found) {
    return UUID.nameUUIDFromBytes(
            (found.reason().code() + " " + identity(found.object())).getBytes(UTF_8))
        .toString()
        .replace("-", "");
  }

  private static String identity(ObjectRef object) {
    return object.resourceKind() + "/" + object.namespace() + "/" + object.name();
  }
}
