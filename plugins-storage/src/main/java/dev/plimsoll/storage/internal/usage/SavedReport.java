package dev.plimsoll.storage.internal.usage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.toolkit.FileErrors;
import dev.plimsoll.toolkit.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads back what {@code plimsoll storage -o json} wrote, in this release or any earlier one. */
final class SavedReport {
  private SavedReport() {}

  /** Neither a database nor a compressed file has a brace before all else but blanks and a BOM. */
  static boolean isOne(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(8), ISO_8859_1)
              .matches("(?s)[\\x00\\s\\xBB\\xBF\\xEF\\xFE\\xFF]*\\{.*")
          || file.toString().matches("(?i).*\\.(json|ya?ml|csv)");
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.toString(), e);
    }
  }

  static DiffSide read(Path file, Query query) {
    try {
      return read(file, new JsonMapper().readTree(file), query);
    } catch (JacksonException | IllegalArgumentException e) {
      int line =
          e instanceof JacksonException bad && bad.getLocation() != null
              ? bad.getLocation().getLineNr()
              : 0;
      throw refuse(
          file,
          "is not one whole report from `plimsoll storage -o json`"
              + (line > 0 ? " (see line " + line + ")" : ""));
    }
  }

  private static DiffSide read(Path file, JsonNode report, Query query) {
    Usage totals = usage(file, report.required("totals"));
    KeyGrouping by = Names.parse(KeyGrouping.class, report.required("by").asString());
    List<Row> rows = report.required("rows").valueStream().map(row -> row(file, row, by)).toList();
    if (by != query.by()) {
      throw refuse(file, "has rows by " + by.field() + "; compare it with --by " + by.field());
    }
    if (rows.stream().mapToLong(row -> row.usage().totalBytes()).sum() != totals.totalBytes()) {
      throw refuse(file, "lacks some rows; save it without --top, --resource or -n");
    }
    if ((query.resource().isPresent() && by != KeyGrouping.RESOURCE && !by.isWithinResource())
        || (query.namespace().isPresent()
            && by != KeyGrouping.NAMESPACE
            && by != KeyGrouping.KEY)) {
      throw refuse(file, "has only sums by " + by.field() + ", which that filter cannot divide");
    }
    Set<String> resources =
        rows.stream().map(row -> place(row.group(), by).resource()).collect(toSet());
    Predicate<KeyPlace> filter = query.filter(name -> ResourceNames.matching(name, resources));
    boolean complete = report.required("complete").asBoolean();
    return new DiffSide(
        new SourceStatus(
            file.toString(),
            complete ? SourceStatus.State.SYNCED : SourceStatus.State.STALE,
            complete ? "" : "it was not complete when it was saved"),
        number(file, report, "revision"),
        totals,
        report
            .path("members")
            .valueStream()
            .flatMapToLong(member -> member.path("sizeBytes").longValueOpt().stream())
            .max(),
        Optional.of(report.path("alarms"))
            .filter(JsonNode::isArray)
            .map(alarms -> alarms.valueStream().map(JsonNode::asString).toList()),
        rows.stream().filter(row -> filter.test(place(row.group(), by))).toList(),
        Optional.empty());
  }

  private static KeyPlace place(KeyGroup group, KeyGrouping by) {
    return KeyPlace.of(
        by == KeyGrouping.RESOURCE ? group.name() : group.resource(),
        by == KeyGrouping.NAMESPACE ? group.name() : group.namespace());
  }

  private static Row row(Path file, JsonNode row, KeyGrouping by) {
    JsonNode name = row.required(by.field());
    Optional<ObjectRef> owner =
        Optional.of(name)
            .filter(JsonNode::isObject)
            .map(
                ref ->
                    new ObjectRef(
                        text(ref, "apiVersion"),
                        text(ref, "kind"),
                        text(ref, "namespace"),
                        text(ref, "name"),
                        text(ref, "uid")));
    KeyGroup group =
        new KeyGroup(
            text(row, by.field()),
            by.isWithinResource() ? text(row, "resource") : "",
            by == KeyGrouping.KEY ? text(row, "namespace") : "",
            text(row, "keyBase64"),
            owner,
            text(row, "unreadable"));
    return Row.of(group, usage(file, row)).writtenAt(row.path("revision").longValueOpt());
  }

  private static String text(JsonNode node, String field) {
    return node.path(field).isString() ? node.path(field).stringValue() : "";
  }

  private static Usage usage(Path file, JsonNode node) {
    return new Figures(
        number(file, node, "objects"),
        0,
        number(file, node, "keyBytes"),
        number(file, node, "valueBytes"),
        node.required("historyBytes").longValueOpt());
  }

  private static long number(Path file, JsonNode node, String field) {
    return node.required(field)
        .longValueOpt()
        .orElseThrow(() -> refuse(file, "has a value of " + field + " that is not a whole number"));
  }

  private static PlimsollException refuse(Path file, String why) {
    return new PlimsollException(PlimsollException.Code.INVALID_INPUT, file + " " + why);
  }
}
