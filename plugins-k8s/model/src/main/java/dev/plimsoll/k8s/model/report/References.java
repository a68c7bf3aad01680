package dev.plimsoll.k8s.model.report;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Tables whose rows are about objects. */
public final class References {
  private References() {}

  /** Returns the names of kinds that more than one API group has among these rows. */
  public static <T> Set<String> ambiguousKinds(List<T> rows, Function<T, ObjectRef> ref) {
    Map<String, String> groups = new HashMap<>();
    Set<String> ambiguous = new HashSet<>();
    for (T row : rows) {
      ResourceKind kind = ref.apply(row).resourceKind();
      if (!groups.computeIfAbsent(kind.kind(), first -> kind.group()).equals(kind.group())) {
        ambiguous.add(kind.kind());
      }
    }
    return ambiguous;
  }

  /** Returns an object's kind, with its group as kubectl takes it if that kind is ambiguous. */
  public static String kindOf(ObjectRef object, Set<String> ambiguous) {
    String group = object.resourceKind().group();
    return ambiguous.contains(object.kind()) && !group.isEmpty()
        ? object.kind() + "." + group
        : object.kind();
  }

  /** Returns a table whose first columns are those of a reference. */
  public static <T> Table<T> table(List<T> rows, Function<T, ObjectRef> ref) {
    Table<T> table =
        Table.of(rows)
            .about(ref)
            .column("apiVersion", Unit.TEXT, ref.andThen(ObjectRef::apiVersion));
    return (ambiguousKinds(rows, ref).isEmpty() ? table.wide() : table)
        .column("kind", Unit.TEXT, ref.andThen(ObjectRef::kind))
        .column(
            "namespace", Unit.TEXT, ref.andThen(object -> Fields.unlessEmpty(object.namespace())))
        .column("name", Unit.TEXT, ref.andThen(ObjectRef::name))
        .column("uid", Unit.TEXT, ref.andThen(object -> Fields.unlessEmpty(object.uid())))
        .wide();
  }
}
