package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.plimsoll.spi.lister.Projection;
import java.util.List;
import java.util.Map;

/** Shows only the declared parts of a tree of maps and lists, and copies none of it. */
final class DeclaredTree {
  private DeclaredTree() {}

  static Object of(Object json, Projection fields) {
    if (fields.equals(Projection.ALL)) {
      return json;
    }
    if (json instanceof Map<?, ?> object) {
      return Maps.transformEntries(
          Maps.filterKeys(
              object, name -> object.get(name) != null && fields.member(name.toString()) != null),
          (name, member) ->
              of(requireNonNull(member), requireNonNull(fields.member(String.valueOf(name)))));
    }
    return json instanceof List<?> array
        ? Lists.transform(array, element -> of(element, fields))
        : json;
  }
}
