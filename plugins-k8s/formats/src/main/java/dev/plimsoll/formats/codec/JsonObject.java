package dev.plimsoll.formats.codec;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The members of a decoded object, in the order in which they came. A pod is some fifty objects of
 * a few members each, so they lie side by side in one array, where a hash map would make a node for
 * each. Only a large object has an index. Mutable, and not thread-safe.
 */
final class JsonObject<V extends @Nullable Object> extends AbstractMap<String, V> {
  private static final int MOST_WITHOUT_INDEX = 24;

  /** Each name is followed by its value. */
  private @Nullable Object[] pairs = new Object[8];

  private int end;
  private @Nullable Map<Object, Integer> index;

  /** Decoders and their readers mostly hold the very same string for a name. */
  @SuppressWarnings("ReferenceEquality")
  private int find(@Nullable Object name) {
    if (index != null) {
      return index.getOrDefault(name, -1);
    }
    for (int at = 0; at < end; at += 2) {
      if (pairs[at] == name) {
        return at;
      }
    }
    if (name instanceof String text) {
      int hash = text.hashCode();
      for (int at = 0; at < end; at += 2) {
        if (nameAt(at).hashCode() == hash && nameAt(at).equals(text)) {
          return at;
        }
      }
    }
    return -1;
  }

  private String nameAt(int at) {
    return (String) Objects.requireNonNull(pairs[at]);
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // Only values are put at odd places.
  private V valueAt(int at) {
    return (V) pairs[at + 1];
  }

  @Override
  public @Nullable V get(@Nullable Object name) {
    int at = find(name);
    return at < 0 ? null : valueAt(at);
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return find(name) >= 0;
  }

  @Override
  public @Nullable V put(String name, V value) {
    int at = find(name);
    if (at >= 0) {
      V before = valueAt(at);
      pairs[at + 1] = value;
      return before;
    }
    if (end == pairs.length) {
      pairs = Arrays.copyOf(pairs, 3 * end);
    }
    pairs[end++] = name;
    pairs[end++] = value;
    if (index != null) {
      index.put(name, end - 2);
    } else {
      indexIfLarge();
    }
    return null;
  }

  private void indexIfLarge() {
    if (size() > MOST_WITHOUT_INDEX) {
      index = new HashMap<>();
      for (int at = 0; at < end; at += 2) {
        index.put(nameAt(at), at);
      }
    }
  }

  @Override
  public @Nullable V remove(@Nullable Object name) {
    int at = find(name);
    if (at < 0) {
      return null;
    }
    V before = valueAt(at);
    removeAt(at);
    return before;
  }

  /** The last member takes its place, so that removing many is not quadratic. */
  private void removeAt(int at) {
    end -= 2;
    if (index != null) {
      index.put(nameAt(end), at);
      index.remove(nameAt(at));
    }
    System.arraycopy(pairs, end, pairs, at, 2);
  }

  @Override
  public int size() {
    return end / 2;
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super V> action) {
    for (int at = 0; at < end; at += 2) {
      action.accept(nameAt(at), valueAt(at));
    }
  }

  @Override
  public Set<Entry<String, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return end / 2;
      }

      @Override
      public Iterator<Entry<String, V>> iterator() {
        return new Iterator<>() {
          private int next;

          @Override
          public boolean hasNext() {
            return next < end;
          }

          @Override
          public Entry<String, V> next() {
            if (!hasNext()) {
              throw new NoSuchElementException();
            }
            next += 2;
            return new Member(nameAt(next - 2), valueAt(next - 2));
          }

          @Override
          public void remove() {
            next -= 2;
            removeAt(next);
          }
        };
      }
    };
  }

  @SuppressWarnings("serial") // It is never serialised.
  private final class Member extends SimpleEntry<String, V> {
    Member(String name, V value) {
      super(name, value);
    }

    @Override
    public V setValue(V value) {
      put(getKey(), value);
      return super.setValue(value);
    }
  }
}
