package dev.plimsoll.reports.internal.output;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.spi.PlimsollException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.SequenceWriter;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvWriteFeature;
import tools.jackson.dataformat.yaml.YAMLFactory;

/** Writes results to stdout, either one or a series of them. */
public final class Printer {
  private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@]");

  private final PrintWriter out;
  private final Format format;
  private boolean first = true;

  public Printer(PrintWriter out, Format format) {
    this.out = out;
    this.format = format;
  }

  public void print(Result result) {
    print(result, true);
  }

  /** Returns a value as one line of JSON. */
  public static String toJson(Object value) {
    StringWriter text = new StringWriter();
    Json.write(value, text, false);
    return text.toString();
  }

  /** Prints one of a series: JSON is one line, and CSV has its header once. */
  public void printNext(Result result) {
    print(result, false);
  }

  private void print(Result result, boolean alone) {
    switch (format) {
      case TABLE -> result.write(new Page(out));
      case JSON -> {
        Json.write(result.document(), out, alone);
        out.println();
      }
      case YAML -> Yaml.write(result.document(), out);
      case CSV -> printCsv(result.csv());
      case HTML ->
          throw new PlimsollException(INVALID_INPUT, "-o html is for `plimsoll storage` alone");
    }
    first = false;
    out.flush();
  }

  private void printCsv(Result.Csv csv) {
    try (SequenceWriter rows =
        CsvMapper.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .enable(CsvWriteFeature.STRICT_CHECK_FOR_QUOTING)
            .build()
            .writer()
            .writeValues(out)) {
      if (first) {
        rows.write(csv.columns());
      }
      csv.rows()
          .forEach(
              row ->
                  rows.write(
                      csv.columns().stream()
                          .map(column -> cell(row.values().get(column)))
                          .toList()));
    }
  }

  /** A leading apostrophe keeps a spreadsheet from running text as a formula. */
  private static String cell(@Nullable Object value) {
    if (value instanceof String text) {
      return (FORMULA.matcher(text).lookingAt() ? "'" : "") + Text.printable(text);
    }
    return value == null ? "" : value.toString();
  }

  /** Loaded only if used. */
  private static final class Yaml {
    static void write(Object document, Writer out) {
      YAMLFactory factory =
          YAMLFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();
      try (JsonGenerator yaml = factory.createGenerator(ObjectWriteContext.empty(), out)) {
        Document.write(document, yaml);
      }
    }
  }
}
