package dev.plimsoll.reports.internal.storage;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.core.WriteMeter;
import dev.plimsoll.reports.internal.output.UserFiles;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads back what {@code plimsoll storage -o json} wrote. */
public final class SavedReport {
  private SavedReport() {}

  /** A database starts with the number of its first page, which is 0. */
  public static boolean isOne(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(8), ISO_8859_1).contains("{")
          || file.toString().matches(".*\\.(json|ya?ml|csv)");
    } catch (IOException e) {
      throw UserFiles.cannotRead(file, e);
    }
  }

  public static DiffSide read(Path file, Query query) {
    try {
      JsonNode report = new JsonMapper().readTree(file);
      Usage totals = usage(report.required("totals"));
      Grouping by = Grouping.valueOf(report.required("by").asString().toUpperCase(Locale.ROOT));
      List<Row> rows = report.required("rows").valueStream().map(row -> row(row, by)).toList();
      if (by != query.by) {
        throw refuse(file, "has rows by " + by.field() + "; compare it with --by " + by.field());
      }
      if (rows.stream().mapToLong(row -> row.usage().totalBytes()).sum() != totals.totalBytes()) {
        throw refuse(file, "lacks some rows; save it without --top, --resource or -n");
      }
      if ((query.resource.isPresent() && by == Grouping.NAMESPACE)
          || (query.namespace.isPresent() && by == Grouping.RESOURCE)) {
        throw refuse(file, "has only sums by " + by.field() + ", which that filter cannot divide");
      }
      Function<Row, KeyPlace> place =
          row ->
              row.place()
                  .orElseGet(
                      () ->
                          by == Grouping.RESOURCE
                              ? KeyPlace.of(row.name(), "")
                              : KeyPlace.of("", row.name()));
      Predicate<KeyPlace> filter =
          query.filter(rows.stream().map(place).map(KeyPlace::resource).collect(toSet()));
      SourceStatus status =
          report.required("complete").asBoolean()
              ? new SourceStatus(file.toString(), SourceStatus.State.SYNCED, "")
              : new SourceStatus(
                  file.toString(),
                  SourceStatus.State.STALE,
                  "it was not complete when it was saved");
      return new DiffSide(
          status,
          report.required("revision").longValue(),
          totals,
          rows.stream().filter(row -> filter.test(place.apply(row))).toList());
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

  private static Row row(JsonNode row, Grouping by) {
    Optional<KeyPlace> place =
        by == Grouping.KEY
            ? Optional.of(KeyPlace.of(text(row, "resource"), text(row, "namespace")))
            : Optional.empty();
    return new Row(
        text(row, by.field()),
        place,
        row.path("keyBase64").stringValueOpt(),
        usage(row),
        false,
        WriteMeter.Writes.NONE);
  }

  private static String text(JsonNode row, String field) {
    return row.required(field).isNull() ? "" : row.required(field).stringValue();
  }

  private static Usage usage(JsonNode node) {
    return new Figures(
        node.required("objects").longValue(),
        node.required("keyBytes").longValue(),
        node.required("valueBytes").longValue(),
        node.required("historyBytes").longValueOpt());
  }

  private static PlimsollException refuse(Path file, String why) {
    return new PlimsollException(INVALID_INPUT, file + " " + why);
  }
}
