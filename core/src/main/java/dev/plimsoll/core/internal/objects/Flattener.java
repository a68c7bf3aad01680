package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.plimsoll.spi.lister.Projection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Splits JSON trees into their {@link Shape} and their scalars, less nulls and what nobody
 * declared. Given the shape that a tree most likely has, it only checks that, and so sorts nothing.
 * Not thread-safe.
 */
final class Flattener {
  private final Interner<Shape> shapes = Interners.newWeakInterner();
  private final LossyInterner interner;
  private Object[] scalars = new Object[64];
  private int count;

  Flattener(LossyInterner interner) {
    this.interner = interner;
  }

  /** Returns an array that starts with the scalars since {@link #clear}. It is reused. */
  Object[] scalars() {
    return scalars;
  }

  void clear() {
    count = 0;
  }

  void addScalar(Object scalar) {
    if (count == scalars.length) {
      scalars = Arrays.copyOf(scalars, 2 * count);
    }
    scalars[count++] = scalar;
  }

  /** Adds a tree's scalars, and returns its shape. */
  Shape add(Object json, Projection fields, Shape likely) {
    // Strings are the commonest, and a test for a class is much cheaper than one for an interface.
    if (!(json instanceof String || json instanceof Number || json instanceof Boolean)) {
      if (json instanceof Map<?, ?> object) {
        return addObject(object, fields, likely);
      }
      if (json instanceof List<?> array) {
        return addArray(array, fields, likely);
      }
    }
    addScalar(json);
    return Shape.SCALAR;
  }

  private Shape addObject(Map<?, ?> object, Projection fields, Shape likely) {
    String[] names = likely.names;
    Object[] members = names == null ? null : membersIfExactly(object, fields, names);
    if (names == null || members == null) {
      return addUnexpected(object, fields, likely);
    }
    Shape @Nullable [] changed = null;
    for (int i = 0; i < names.length; i++) {
      Shape child = addMember(members[i], names[i], fields, likely.children[i]);
      if (!child.equals(likely.children[i])) {
        changed = changed == null ? likely.children.clone() : changed;
        changed[i] = child;
      }
    }
    return changed == null ? likely : shapes.intern(Shape.of(names, changed));
  }

  private Shape addUnexpected(Map<?, ?> object, Projection fields, Shape likely) {
    List<String> kept = new ArrayList<>(object.size());
    for (Map.Entry<?, ?> member : object.entrySet()) {
      if (isKept(member, fields)) {
        kept.add(interner.intern((String) member.getKey()));
      }
    }
    String[] names = kept.toArray(String[]::new);
    Arrays.sort(names);
    Shape[] children = new Shape[names.length];
    for (int i = 0; i < names.length; i++) {
      int known = likely.names == null ? -1 : likely.indexOf(names[i]);
      children[i] =
          addMember(
              requireNonNull(object.get(names[i])),
              names[i],
              fields,
              known < 0 ? Shape.SCALAR : likely.children[known]);
    }
    return shapes.intern(Shape.of(names, children));
  }

  private Shape addMember(Object member, String name, Projection fields, Shape likely) {
    // Most members are texts, which have no fields to look up.
    return add(
        member, member instanceof String ? fields : requireNonNull(fields.member(name)), likely);
  }

  /** The names come from a shape that was made under these fields, or under fewer. */
  private static Object @Nullable [] membersIfExactly(
      Map<?, ?> object, Projection fields, String[] names) {
    Object[] members = new Object[names.length];
    for (int i = 0; i < names.length; i++) {
      Object member = object.get(names[i]);
      if (member == null) {
        return null;
      }
      members[i] = member;
    }
    if (object.size() == names.length) {
      return members;
    }
    int kept = 0;
    for (Map.Entry<?, ?> member : object.entrySet()) {
      kept += isKept(member, fields) ? 1 : 0;
    }
    return kept == names.length ? members : null;
  }

  private static boolean isKept(Map.Entry<?, ?> member, Projection fields) {
    return member.getKey() instanceof String name
        && member.getValue() != null
        && fields.member(name) != null;
  }

  private Shape addArray(List<?> array, Projection fields, Shape likely) {
    boolean same = likely.names == null && !likely.isScalar();
    Shape[] children = new Shape[array.size()];
    int size = 0;
    Shape child = Shape.SCALAR;
    for (Object element : array) {
      if (element != null) {
        Shape expected =
            size < likely.children.length && likely.names == null ? likely.children[size] : child;
        child = add(element, fields, expected);
        same &= child.equals(expected);
        children[size++] = child;
      }
    }
    return same && size == likely.children.length
        ? likely
        : shapes.intern(Shape.of(null, Arrays.copyOf(children, size)));
  }
}
