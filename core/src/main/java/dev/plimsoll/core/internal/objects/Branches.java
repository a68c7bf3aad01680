package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.Projection;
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
 * They leave out the members that were kept only for other readers.
 */
final class Branches {
  private Branches() {}

  /** Returns the map, list or scalar that has this shape, and whose scalars begin at a position. */
  static Object of(StoredObject object, Shape shape, int start, Projection declared) {
    if (shape.names != null) {
      return new Members(object, shape, start, declared);
    }
    return shape.isScalar() ? object.scalar(start) : new Elements(object, shape, start, declared);
  }

  /** Returns the hash that {@link Map} and {@link List} require, with no view made on the way. */
  private static int hash(StoredObject object, Shape shape, int start, Projection declared) {
    if (shape.isScalar()) {
      return object.scalar(start).hashCode();
    }
    String[] names = shape.names;
    int hash = names == null ? 1 : 0;
    for (int i = 0; i < shape.children.length; i++) {
      Projection within = names == null ? declared : declared.member(names[i]);
      if (within != null) {
        int child = hash(object, shape.children[i], start + shape.offsetOf(i), within);
        hash = names == null ? 31 * hash + child : hash + (names[i].hashCode() ^ child);
      }
    }
    return hash;
  }

  private static final class Members extends AbstractMap<String, Object> {
    private final StoredObject object;
    private final Shape shape;
    private final int start;
    private final Projection declared;

    Members(StoredObject object, Shape shape, int start, Projection declared) {
      this.object = object;
      this.shape = shape;
      this.start = start;
      this.declared = declared;
    }

    private String name(int index) {
      return requireNonNull(shape.names)[index];
    }

    /** Returns null for a member that was not declared. */
    private @Nullable Object value(int index) {
      Projection within = declared.member(name(index));
      return within == null
          ? null
          : of(object, shape.children[index], start + shape.offsetOf(index), within);
    }

    /** Returns the first declared member from here on, or else the end. */
    private int declaredFrom(int from) {
      int index = from;
      while (index < shape.children.length && declared.member(name(index)) == null) {
        index++;
      }
      return index;
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
      int index = name instanceof String text ? shape.indexOf(text) : -1;
      return index < 0 ? null : value(index);
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
      return name instanceof String text
          && shape.indexOf(text) >= 0
          && declared.member(text) != null;
    }

    @Override
    public int size() {
      int size = 0;
      for (int i = declaredFrom(0); i < shape.children.length; i = declaredFrom(i + 1)) {
        size++;
      }
      return size;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super Object> action) {
      for (int i = 0; i < shape.children.length; i++) {
        Object value = value(i);
        if (value != null) {
          action.accept(name(i), value);
        }
      }
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public Iterator<Entry<String, Object>> iterator() {
          return new Iterator<>() {
            private int index = declaredFrom(0);

            @Override
            public boolean hasNext() {
              return index < shape.children.length;
            }

            @Override
            public Entry<String, Object> next() {
              if (!hasNext()) {
                throw new NoSuchElementException();
              }
              Entry<String, Object> entry = Map.entry(name(index), requireNonNull(value(index)));
              index = declaredFrom(index + 1);
              return entry;
            }
          };
        }

        @Override
        public int size() {
          return Members.this.size();
        }
      };
    }

    /** Replicas are mostly alike in all that is kept, which can be seen with nothing decoded. */
    @Override
    public boolean equals(@Nullable Object other) {
      return (other instanceof Members that
              && declared.equals(that.declared)
              && shape.equals(that.shape)
              && object.hasScalarsOf(that.object, start, that.start, shape.scalars))
          || super.equals(other);
    }

    @Override
    public int hashCode() {
      return hash(object, shape, start, declared);
    }
  }

  private static final class Elements extends AbstractList<Object> implements RandomAccess {
    private final StoredObject object;
    private final Shape shape;
    private final int start;
    private final Projection declared;

    Elements(StoredObject object, Shape shape, int start, Projection declared) {
      this.object = object;
      this.shape = shape;
      this.start = start;
      this.declared = declared;
    }

    @Override
    public Object get(int index) {
      return of(object, shape.children[index], start + shape.offsetOf(index), declared);
    }

    @Override
    public int size() {
      return shape.children.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return (other instanceof Elements that
              && declared.equals(that.declared)
              && shape.equals(that.shape)
              && object.hasScalarsOf(that.object, start, that.start, shape.scalars))
          || super.equals(other);
    }

    @Override
    public int hashCode() {
      return hash(object, shape, start, declared);
    }
  }
}
