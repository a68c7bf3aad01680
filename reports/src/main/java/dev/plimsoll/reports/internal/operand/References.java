package dev.plimsoll.reports.internal.operand;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.List;
import java.util.function.Function;

/** Tables whose rows are about objects. */
public final class References {
  private References() {}

  /** Returns a table whose first columns are those of a reference. */
  public static <T> Table<T> table(List<T> rows, Function<T, ObjectRef> ref) {
    return Table.of(rows)
        .about(ref)
        .column("apiVersion", Unit.TEXT, ref.andThen(ObjectRef::apiVersion))
        .wide()
        .column("kind", Unit.TEXT, ref.andThen(ObjectRef::kind))
        .column(
            "namespace", Unit.TEXT, ref.andThen(object -> Fields.unlessEmpty(object.namespace())))
        .column("name", Unit.TEXT, ref.andThen(ObjectRef::name))
        .column("uid", Unit.TEXT, ref.andThen(object -> Fields.unlessEmpty(object.uid())))
        .wide();
  }
}
