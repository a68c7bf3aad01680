package dev.plimsoll.server.internal.page;

import dev.plimsoll.render.Document;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.toolkit.paging.FieldPath;
import dev.plimsoll.toolkit.paging.Page;
import dev.plimsoll.toolkit.paging.Paging;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cuts a report's document down to what one panel of the page shows. */
public final class Excerpt {
  private static final int MOST_IN_OTHER_LISTS = 10;

  private Excerpt() {}

  /** Returns the fields that were asked for, and as {@code page} the page of the list that was. */
  public static Fields of(Fields document, Paging paging) {
    Arguments arguments = paging.arguments();
    Fields excerpt = new Fields();
    for (String name : arguments.all(Paging.WITH)) {
      Object value = document.asMap().get(name);
      excerpt.put(name, value);
      if (value instanceof List<?> list && list.size() > MOST_IN_OTHER_LISTS) {
        excerpt.put(name, list.subList(0, MOST_IN_OTHER_LISTS)).put(name + "Count", list.size());
      }
    }
    arguments.find(Paging.WHOLE).ifPresent(name -> excerpt.put(name, document.asMap().get(name)));
    arguments
        .find(Paging.LIST)
        .map(name -> pageOf(document.asMap().get(name), paging))
        .ifPresent(page -> excerpt.put("page", page.toJson(arguments.all(Paging.OMIT))));
    return excerpt;
  }

  /** Returns the sources that keep a result from being whole and current. */
  public static List<Fields> behind(Result result) {
    return result.sources().stream()
        .filter(source -> source.state() != SourceStatus.State.SYNCED)
        .map(Document::of)
        .toList();
  }

  /** Returns how the commands that the page spells reach the cluster that a result is about. */
  public static Fields aim(Result result) {
    return new Fields()
        .put("kubectl", result.cluster().kubectl())
        .put("etcdctl", result.cluster().etcdctl());
  }

  /** A look-up whose list is too long to keep has made the page itself. */
  private static Page pageOf(@Nullable Object list, Paging paging) {
    if (list instanceof Page page) {
      return page;
    }
    List<Paging.Condition> conditions = paging.arguments().all(Paging.WHERE);
    Optional<String> inner = paging.arguments().find(Paging.OPEN);
    if (inner.isEmpty()) {
      return Page.of(rowsOf(list), paging, conditions);
    }
    List<?> rows =
        rowsOf(list).stream()
            .filter(row -> Page.meets(row, conditions))
            .findFirst()
            .<List<?>>map(row -> rowsOf(FieldPath.member(row, inner.get())))
            .orElse(List.of());
    return Page.of(rows, paging, List.of());
  }

  private static List<?> rowsOf(@Nullable Object list) {
    if (list instanceof List<?> rows) {
      return rows;
    }
    throw PlimsollException.invalidArgument("the document has no such list");
  }
}
