package dev.plimsoll.api.k8s;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Amounts by the name of their resource, in the order of those names. It is immutable. Each
 * container has several, so it is one small array, and a step that changes nothing makes no copy.
 */
public final class ResourceList extends AbstractMap<String, Quantity> {
  /** No amounts. */
  public static final ResourceList EMPTY = new ResourceList(new Object[0]);

  /** Each name is followed by its amount. */
  private final Object[] pairs;

  private ResourceList(Object[] pairs) {
    this.pairs = pairs;
  }

  /** Returns a list of these amounts. */
  public static ResourceList of(Map<String, Quantity> amounts) {
    return EMPTY.mergedWith(amounts, (own, other) -> other);
  }

  /** Returns it with one amount set. */
  public ResourceList with(String resource, Quantity amount) {
    int at = 0;
    while (at < pairs.length && name(at).compareTo(resource) < 0) {
      at += 2;
    }
    int rest = at < pairs.length && name(at).equals(resource) ? at + 2 : at;
    Object[] more = Arrays.copyOf(pairs, at + 2 + pairs.length - rest);
    more[at] = resource;
    more[at + 1] = amount;
    System.arraycopy(pairs, rest, more, at + 2, pairs.length - rest);
    return new ResourceList(more);
  }

  /**
   * Returns it with another's amounts too.
   *
   * @param both gives the amount of a resource that both have, from this one's and the other's
   */
  public ResourceList mergedWith(Map<String, Quantity> other, BinaryOperator<Quantity> both) {
    if (pairs.length == 0 && other instanceof ResourceList list) {
      return list;
    }
    ResourceList[] merged = {this};
    other.forEach(
        (resource, amount) -> {
          Quantity own = get(resource);
          merged[0] = merged[0].with(resource, own == null ? amount : both.apply(own, amount));
        });
    return merged[0];
  }

  /** Returns it with each amount changed. */
  @SuppressWarnings("ReferenceEquality") // An equal amount may be in another notation.
  public ResourceList map(BiFunction<String, Quantity, Quantity> change) {
    Object[] changed = pairs;
    for (int at = 0; at < pairs.length; at += 2) {
      Quantity amount = change.apply(name(at), amount(at));
      if (amount != amount(at)) {
        changed = changed == pairs ? pairs.clone() : changed;
        changed[at + 1] = amount;
      }
    }
    return changed == pairs ? this : new ResourceList(changed);
  }

  private String name(int at) {
    return (String) pairs[at];
  }

  private Quantity amount(int at) {
    return (Quantity) pairs[at + 1];
  }

  @Override
  public @Nullable Quantity get(@Nullable Object resource) {
    for (int at = 0; at < pairs.length; at += 2) {
      if (name(at).equals(resource)) {
        return amount(at);
      }
    }
    return null;
  }

  @Override
  public boolean containsKey(@Nullable Object resource) {
    return get(resource) != null;
  }

  @Override
  public int size() {
    return pairs.length / 2;
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super Quantity> action) {
    for (int at = 0; at < pairs.length; at += 2) {
      action.accept(name(at), amount(at));
    }
  }

  @Override
  public Set<Entry<String, Quantity>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return pairs.length / 2;
      }

      @Override
      public Iterator<Entry<String, Quantity>> iterator() {
        return new Iterator<>() {
          private int at;

          @Override
          public boolean hasNext() {
            return at < pairs.length;
          }

          @Override
          public Entry<String, Quantity> next() {
            if (!hasNext()) {
              throw new NoSuchElementException();
            }
            at += 2;
            return Map.entry(name(at - 2), amount(at - 2));
          }
        };
      }
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResourceList that
        ? Arrays.equals(pairs, that.pairs)
        : super.equals(other);
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (int at = 0; at < pairs.length; at += 2) {
      hash += name(at).hashCode() ^ amount(at).hashCode();
    }
    return hash;
  }
}
