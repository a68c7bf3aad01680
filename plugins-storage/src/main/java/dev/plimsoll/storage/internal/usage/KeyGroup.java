package dev.plimsoll.storage.internal.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.toolkit.KeyText;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Which keys a row stands for.
 *
 * @param name the resource, namespace, key, writer, family or field; empty if there is none
 * @param resource empty unless the grouping is within a resource
 * @param namespace empty unless it is one key, in a namespace
 * @param keyBase64 a key's bytes, if its name is not an exact spelling of them; else empty
 * @param unreadable why its values say nothing, such as {@code encrypted}; else empty
 */
record KeyGroup(
    String name,
    String resource,
    String namespace,
    String keyBase64,
    Optional<ObjectRef> owner,
    String unreadable) {
  static KeyGroup named(String name) {
    return within("", name);
  }

  static KeyGroup within(String resource, String name) {
    return new KeyGroup(name, resource, "", "", Optional.empty(), "");
  }

  static KeyGroup ownedBy(ObjectRef owner) {
    return new KeyGroup("", "", "", "", Optional.of(owner), "");
  }

  static KeyGroup unreadable(String resource, String why) {
    return new KeyGroup("", resource, "", "", Optional.empty(), why);
  }

  static KeyGroup ofKey(byte[] key, KeyPlace place) {
    String name = KeyText.of(key);
    String base64 =
        Arrays.equals(name.getBytes(UTF_8), key) ? "" : Base64.getEncoder().encodeToString(key);
    return new KeyGroup(name, place.resource(), place.namespace(), base64, Optional.empty(), "");
  }

  /** Returns what a person calls it. */
  String label(KeyGrouping by) {
    if (!unreadable.isEmpty()) {
      return "(" + unreadable + ")";
    }
    String none = by == KeyGrouping.WRITER ? "(not known)" : "(no " + by.field() + ")";
    return owner.map(ObjectRef::toString).orElse(name.isEmpty() ? none : name);
  }

  /** Returns a table of rows whose first columns say which group each one is. */
  static <T> Table<T> identify(List<T> rows, KeyGrouping by, Function<T, KeyGroup> group) {
    Table<T> table =
        Table.of(rows)
            .column(
                by.field(),
                Unit.TEXT,
                group.andThen(
                    one -> by == KeyGrouping.OWNER ? one.owner : Fields.unlessEmpty(one.name)))
            .shownAs(row -> group.apply(row).label(by));
    if (by.isWithinResource()) {
      table = table.column("resource", Unit.TEXT, group.andThen(KeyGroup::resource));
    }
    if (by == KeyGrouping.KEY) {
      table =
          table
              .wide()
              .column(
                  "namespace", Unit.TEXT, group.andThen(one -> Fields.unlessEmpty(one.namespace)))
              .wide();
    }
    if (by.readsValues()) {
      table =
          table
              .column(
                  "unreadable", Unit.TEXT, group.andThen(one -> Fields.unlessEmpty(one.unreadable)))
              .wide();
    }
    return table;
  }

  /** Adds to a row's JSON what only some keys have. */
  Fields withKeyBytes(Fields row) {
    return keyBase64.isEmpty() ? row : row.put("keyBase64", keyBase64);
  }
}
