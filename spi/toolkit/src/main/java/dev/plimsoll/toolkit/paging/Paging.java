package dev.plimsoll.toolkit.paging;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.List;
import java.util.function.Function;

/** Which part of a document the page is to show: the parameters that start with {@code page.}. */
public record Paging(Arguments arguments) {
  private static final String PREFIX = "page.";
  private static final int MOST_ROWS = 1_000;

  public static final Option<String> LIST =
      option("list", "The field that holds the rows.", text -> text);
  public static final Option<Condition> WHERE =
      option("where", "PATH=VALUE, which each row must have. Repeatable.", Condition::parse);
  public static final Option<String> OPEN =
      option("open", "A list within the first such row, to page in its place.", text -> text);
  public static final Option<Words> FILTER =
      option("filter", "Words that a row must hold.", Words::of);
  public static final Option<FieldPath> SORT =
      option("sort", "The field to sort by.", FieldPath::parse);
  public static final Option<FieldPath> PER =
      option("per", "A field to divide that by, for a share.", FieldPath::parse);
  public static final Option<Boolean> REVERSE =
      Option.flag(PREFIX + "reverse", "Start at the other end.");
  public static final Option<String> AT =
      option("at", "A position that an earlier page gave.", text -> text);
  public static final Option<Integer> LIMIT = option("limit", "The most rows.", Paging::rows);
  public static final Option<String> WEIGH =
      option("weigh", "A field to sum over the rows. Repeatable.", text -> text);
  public static final Option<String> OMIT =
      option("omit", "A field to leave out of each row. Repeatable.", text -> text);
  public static final Option<String> WITH =
      option("with", "A field of the document to send too. Repeatable.", text -> text);
  public static final Option<String> WHOLE =
      option("whole", "A list of the document to send uncut.", text -> text);
  public static final Option<Boolean> WIDE =
      Option.flag(PREFIX + "wide", "Every column of a table.");
  private static final Option<Boolean> FRESH = Option.flag(PREFIX + "fresh", "Run it again now.");

  /** Declares the options, so that they are checked as a report's are. It is never run. */
  public static final Report DECLARATION =
      Report.named("page", "One page of a list.")
          .options(
              LIST, WHERE, OPEN, FILTER, SORT, PER, REVERSE, AT, LIMIT, WEIGH, OMIT, WITH, WHOLE,
              WIDE, FRESH)
          .from((arguments, context) -> Result.of(Table.of(List.of())));

  /** That a field has a value. One that is missing or null has the empty one. */
  public record Condition(FieldPath field, String value) {
    static Condition parse(String text) {
      int sign = text.indexOf('=');
      if (sign < 0) {
        throw new IllegalArgumentException('"' + text + "\" is not PATH=VALUE");
      }
      return new Condition(FieldPath.parse(text.substring(0, sign)), text.substring(sign + 1));
    }

    boolean holdsFor(Object row) {
      return Unit.TEXT.format(requireNonNullElse(field.in(row), "")).equals(value);
    }
  }

  public static boolean isParameter(String name) {
    return name.startsWith(PREFIX);
  }

  public boolean wantsFresh() {
    return arguments.get(FRESH);
  }

  public Words filter() {
    return arguments.find(FILTER).orElse(Words.NONE);
  }

  public int limit() {
    return arguments.find(LIMIT).orElse(50);
  }

  private static <T> Option<T> option(String name, String description, Function<String, T> parser) {
    return Option.of(Setting.of(PREFIX + name, description, parser));
  }

  private static int rows(String text) {
    if (!text.matches("\\d{1,4}") || Integer.parseInt(text) > MOST_ROWS) {
      throw new IllegalArgumentException("a page has from 0 to " + MOST_ROWS + " rows");
    }
    return Integer.parseInt(text);
  }
}
