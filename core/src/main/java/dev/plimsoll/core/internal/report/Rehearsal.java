package dev.plimsoll.core.internal.report;

import dev.plimsoll.spi.report.Column;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out every cell and field of a result, and keeps none. They are made only as they are
 * written, by when the result has been called whole and a server has sent its status. So whatever
 * they throw or cannot read has to come out first.
 */
final class Rehearsal {
  private Rehearsal() {}

  /** Returns the result, or throws what writing it would. */
  static Result of(Result result) {
    visitRows(result.table());
    visit(result.fields());
    return result;
  }

  private static <T> void visitRows(Table<T> table) {
    for (T row : table.rows()) {
      table.subject().ifPresent(subject -> visit(subject.apply(row)));
      for (Column<T> column : table.columns()) {
        visit(column.value(row));
      }
    }
  }

  private static void visit(@Nullable Object tree) {
    if (tree instanceof String || tree instanceof Number) {
      return;
    }
    Object value = Fields.unwrap(tree);
    if (value instanceof Fields fields) {
      visit(fields.asMap());
    } else if (value instanceof Map<?, ?> members) {
      members.forEach((name, member) -> visit(member));
    } else if (value instanceof Collection<?> elements) {
      elements.forEach(Rehearsal::visit);
    }
  }
}
