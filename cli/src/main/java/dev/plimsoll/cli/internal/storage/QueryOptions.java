package dev.plimsoll.cli.internal.storage;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.reports.internal.output.Format;
import dev.plimsoll.reports.internal.storage.Grouping;
import dev.plimsoll.reports.internal.storage.Query;
import dev.plimsoll.reports.internal.storage.SortKey;
import dev.plimsoll.spi.PlimsollException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags that choose rows. {@code diff} inherits them. */
final class QueryOptions {
  static final int TABLE_ROWS = 20;

  @Option(
      names = "--by",
      paramLabel = "WHAT",
      scope = ScopeType.INHERIT,
      order = 1,
      description = "resource (the default), namespace or key.")
  private Grouping by = Grouping.RESOURCE;

  @Option(
      names = "--resource",
      paramLabel = "RESOURCE",
      scope = ScopeType.INHERIT,
      order = 2,
      description = "Only this resource, such as pods or deployments.apps.")
  private @Nullable String resource;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      scope = ScopeType.INHERIT,
      order = 3,
      description = "Only this namespace.")
  private @Nullable String namespace;

  @Option(
      names = {"-A", "--all-namespaces"},
      scope = ScopeType.INHERIT,
      order = 4,
      description = "Every namespace, which is the default.")
  private boolean allNamespaces;

  @Option(
      names = "--top",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      order = 5,
      description = "Only the first N rows; 0 for all. A table has " + TABLE_ROWS + " by default.")
  private @Nullable Integer top;

  @Option(
      names = "--sort-by",
      paramLabel = "FIELD",
      scope = ScopeType.INHERIT,
      order = 6,
      converter = SortKeyConverter.class,
      description = "A field of the JSON's rows, such as objects or historyBytes, or name.")
  private @Nullable SortKey order;

  Query query(Format format, boolean watching, int tableRows) {
    if (top != null && top < 0) {
      throw new PlimsollException(INVALID_INPUT, "--top cannot be negative");
    }
    if (order != null && order.isRate() && !watching) {
      throw new PlimsollException(INVALID_INPUT, "--sort-by " + order.field() + " needs --watch");
    }
    if (format == Format.HTML
        && (watching
            || by != Grouping.RESOURCE
            || resource != null
            || namespace != null
            || top != null)) {
      throw new PlimsollException(
          INVALID_INPUT,
          "-o html holds the whole store at one moment; leave out --watch, --by, --top and the"
              + " filters");
    }
    boolean table = format == Format.TABLE;
    int rows = requireNonNullElse(top, table ? tableRows : 0);
    // A watch's table is cut short, and must not cut off what is small but busy.
    SortKey usual =
        watching && table && by != Grouping.KEY
            ? SortKey.WRITTEN_BYTES_PER_SECOND
            : SortKey.TOTAL_BYTES;
    return new Query(
        by,
        Optional.ofNullable(resource),
        Optional.ofNullable(allNamespaces ? null : namespace),
        requireNonNullElse(order, usual),
        rows == 0 ? Integer.MAX_VALUE : rows);
  }

  static final class SortKeyConverter implements CommandLine.ITypeConverter<SortKey> {
    @Override
    public SortKey convert(String text) {
      try {
        return SortKey.parse(text);
      } catch (IllegalArgumentException e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    }
  }
}
