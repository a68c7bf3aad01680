package dev.plimsoll.core.internal.objects;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON object, in under half the memory of the JDK's maps: objects of one shape share
 * their sorted names. It remembers its hash, so that sharing a tree does not walk it at each level.
 */
final class Members<V> extends AbstractMap<String, V> {
  private static final int FEW = 8;

  private final List<String> names;
  private final V[] values;
  private final int hash;

  /** Takes the array as its own. */
  Members(List<String> names, V[] values) {
    this.names = names;
    this.values = values;
    int sum = 0;
    for (int i = 0; i < values.length; i++) {
      sum += names.get(i).hashCode() ^ values[i].hashCode();
    }
    hash = sum;
  }

  @Override
  public @Nullable V get(@Nullable Object name) {
    int at = -1;
    if (name instanceof String text) {
      at = values.length <= FEW ? names.indexOf(text) : Collections.binarySearch(names, text);
    }
    return at < 0 ? null : values[at];
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return get(name) != null;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super V> action) {
    for (int i = 0; i < values.length; i++) {
      action.accept(names.get(i), values[i]);
    }
  }

  @Override
  public Set<Entry<String, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<String, V>> iterator() {
        return IntStream.range(0, values.length)
            .mapToObj(i -> Map.entry(names.get(i), values[i]))
            .iterator();
      }

      @Override
      public int size() {
        return values.length;
      }
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Members<?> that
        ? hash == that.hash
            && Objects.equals(names, that.names)
            && Arrays.equals(values, that.values)
        : super.equals(other);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
