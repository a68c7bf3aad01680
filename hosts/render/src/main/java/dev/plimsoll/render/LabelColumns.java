package dev.plimsoll.render;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * The columns of {@code -L}.
 *
 * @param labelsOf gives an object's labels, or none if it does not exist
 */
public record LabelColumns(List<String> keys, Function<ObjectRef, Map<String, String>> labelsOf) {
  public static final LabelColumns NONE = new LabelColumns(List.of(), object -> Map.of());

  /** As in kubectl, a heading is the part of the key after its last slash. */
  <T> Table<T> addTo(Table<T> table) {
    Table<T> labelled = table;
    for (String key : keys) {
      Function<T, ObjectRef> subject =
          table
              .subject()
              .orElseThrow(
                  () ->
                      PlimsollException.invalidArgument(
                          "-L does not apply, since these rows are not objects"));
      labelled =
          labelled
              .column(
                  key, Unit.TEXT, row -> labelsOf.apply(subject.apply(row)).getOrDefault(key, ""))
              .titled(key.substring(key.lastIndexOf('/') + 1).toUpperCase(Locale.ROOT));
    }
    return labelled;
  }
}
