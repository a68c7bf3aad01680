package dev.plimsoll.render;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes results in one format.
 *
 * @param headers false for the rows alone, as under {@code --no-headers}
 */
public record Printer(Format format, boolean headers, LabelColumns labels) {
  public static Printer of(Format format) {
    return new Printer(format, true, LabelColumns.NONE);
  }

  /** Writes a result that stands alone. */
  public void print(Result result, PrintWriter out) {
    print(result, out, true, headers);
  }

  /** Writes one of a series, in which JSON is one line and only the first CSV has a header. */
  public void printInSeries(Result result, PrintWriter out, boolean first) {
    print(result, out, false, headers && first);
  }

  private void print(Result result, PrintWriter out, boolean pretty, boolean csvHeader) {
    switch (format) {
      case TABLE, WIDE -> printText(result, out);
      case MARKDOWN -> printMarkdown(result, out);
      case NAME -> names(result.table()).forEach(name -> out.println(Text.printable(name)));
      case JSON -> {
        Json.write(Document.of(result), out, pretty);
        out.println();
      }
      case SARIF -> {
        Json.write(Sarif.of(result), out, pretty);
        out.println();
      }
      case SCRIPT -> printScript(result, out);
      case PATCH -> printPatches(result, out);
      case GITHUB -> GitHubAnnotations.write(result, out);
      case YAML -> Yaml.write(Document.of(result), out);
      case CSV -> Csv.write(labels.addTo(result.table()), csvHeader, out);
    }
    out.flush();
  }

  private void printText(Result result, PrintWriter out) {
    boolean wide = format == Format.WIDE;
    if (headers) {
      write(result, new TerminalView(out, wide, labels));
    } else {
      Table<?> rows = MainRows.of(result, wide, false).orElse(result.table());
      new Grid<>(labels.addTo(rows), wide, false).forEachLine(out::println);
    }
  }

  /** A document is read far from the command's stderr, so it says itself if it is not whole. */
  private void printMarkdown(Result result, PrintWriter out) {
    View view = new MarkdownView(out, labels);
    write(result, view);
    for (SourceStatus source : result.sources()) {
      if (source.state() != SourceStatus.State.SYNCED) {
        view.reason(new Reason("Incomplete", source.name() + ": " + source.message(), ""));
      }
    }
  }

  /** A script is run far from the command's stderr too. */
  private static void printScript(Result result, PrintWriter out) {
    out.println("#!/bin/sh");
    commentOnGaps(result, out);
    result.script().forEach(line -> out.println(Text.printable(line)));
  }

  private static void printPatches(Result result, PrintWriter out) {
    commentOnGaps(result, out);
    result.unpatched().forEach(why -> out.println(Text.printable("# " + why)));
    result.patches().forEach(patch -> Yaml.write(patch, out));
  }

  private static void commentOnGaps(Result result, PrintWriter out) {
    for (SourceStatus source : result.sources()) {
      if (source.state() != SourceStatus.State.SYNCED) {
        out.println(Text.printable("# Incomplete: " + source.name() + ": " + source.message()));
      }
    }
  }

  private void write(Result result, View view) {
    writeOwn(result, view);
    for (Diagnostic found : MainRows.unshown(result, view.isWide())) {
      view.gap().line(found.toString()).reason(found.reason());
    }
  }

  /** Labels need a table, so a view that is all prose gives way to the result's flat rows. */
  private void writeOwn(Result result, View view) {
    if (labels.keys().isEmpty()) {
      result.writeTo(view);
      return;
    }
    Optional<Table<?>> main = MainRows.of(result, view.isWide(), true);
    // This refuses rows that are not objects before anything has been written.
    labels.addTo(main.orElse(result.table()));
    if (main.isPresent()) {
      result.writeTo(view);
    } else {
      view.rows(result.table());
    }
  }

  /** An object is named as kubectl would name it, and any other row by its first column of text. */
  private static <T> Stream<String> names(Table<T> table) {
    if (table.subject().isPresent()) {
      return table.rows().stream().map(table.subject().get()).distinct().map(Printer::name);
    }
    return table.columns().stream()
        .filter(column -> column.unit() == Unit.TEXT)
        .limit(1)
        .flatMap(column -> table.rows().stream().map(column::text));
  }

  private static String name(ObjectRef object) {
    return object.resourceKind().toString().toLowerCase(Locale.ROOT) + "/" + object.name();
  }
}
