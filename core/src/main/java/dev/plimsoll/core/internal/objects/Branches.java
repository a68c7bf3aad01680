package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.RandomAccess;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a stored object's tree, as immutable maps and lists that hold nothing of their own.
 */
final class Branches {
  private Branches() {}

  /** Returns the map, list or scalar that has this shape, and whose scalars begin at a position. */
  static Object of(StoredObject object, Shape shape, int start) {
    if (shape.names != null) {
      return new Members(object, shape, start);
    }
    return shape.isScalar() ? object.scalar(start) : new Elements(object, shape, start);
  }

  /** Returns the hash that {@link Map} and {@link List} require, with no view made on the way. */
  private static int hash(StoredObject object, Shape shape, int start) {
    if (shape.isScalar()) {
      return object.scalar(start).hashCode();
    }
    String[] names = shape.names;
    int hash = names == null ? 1 : 0;
    for (int i = 0; i < shape.children.length; i++) {
      int child = hash(object, shape.children[i], start + shape.offsetOf(i));
      hash = names == null ? 31 * hash + child : hash + (names[i].hashCode() ^ child);
    }
    return hash;
  }

  private static final class Members extends AbstractMap<String, Object> {
    private final StoredObject object;
    private final Shape shape;
    private final int start;

    Members(StoredObject object, Shape shape, int start) {
      this.object = object;
      this.shape = shape;
      this.start = start;
    }

    private String name(int index) {
      return requireNonNull(shape.names)[index];
    }

    private Object value(int index) {
      return of(object, shape.children[index], start + shape.offsetOf(index));
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
      int index = name instanceof String text ? shape.indexOf(text) : -1;
      return index < 0 ? null : value(index);
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
      return name instanceof String text && shape.indexOf(text) >= 0;
    }

    @Override
    public int size() {
      return shape.children.length;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super Object> action) {
      for (int i = 0; i < size(); i++) {
        action.accept(name(i), value(i));
      }
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public Iterator<Entry<String, Object>> iterator() {
          return new Iterator<>() {
            private int index;

            @Override
            public boolean hasNext() {
              return index < size();
            }

            @Override
            public Entry<String, Object> next() {
              if (!hasNext()) {
                throw new NoSuchElementException();
              }
              return Map.entry(name(index), value(index++));
            }
          };
        }

        @Override
        public int size() {
          return Members.this.size();
        }
      };
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Members that
          ? shape.equals(that.shape)
              && object.hasScalarsOf(that.object, start, that.start, shape.scalars)
          : super.equals(other);
    }

    @Override
    public int hashCode() {
      return hash(object, shape, start);
    }
  }

  private static final class Elements extends AbstractList<Object> implements RandomAccess {
    private final StoredObject object;
    private final Shape shape;
    private final int start;

    Elements(StoredObject object, Shape shape, int start) {
      this.object = object;
      this.shape = shape;
      this.start = start;
    }

    @Override
    public Object get(int index) {
      return of(object, shape.children[index], start + shape.offsetOf(index));
    }

    @Override
    public int size() {
      return shape.children.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Elements that
          ? shape.equals(that.shape)
              && object.hasScalarsOf(that.object, start, that.start, shape.scalars)
          : super.equals(other);
    }

    @Override
    public int hashCode() {
      return hash(object, shape, start);
    }
  }
}
