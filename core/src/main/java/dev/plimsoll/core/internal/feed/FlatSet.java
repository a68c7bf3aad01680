package dev.plimsoll.core.internal.feed;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A hash set that gives back its own instance of an element. It is open-addressed, so an element
 * takes about seven bytes where a {@link java.util.HashMap} takes forty. Not thread-safe.
 */
final class FlatSet<E> {
  private @Nullable Object[] slots = new Object[4];
  private int size;

  /** Returns the element that equals this one, which is added if none does. */
  E intern(E element) {
    int at = slotOf(element);
    E known = elementAt(at);
    if (known != null) {
      return known;
    }
    slots[at] = element;
    if (++size > slots.length / 4 * 3) {
      List<E> all = stream().toList();
      slots = new Object[2 * slots.length];
      all.forEach(one -> slots[slotOf(one)] = one);
    }
    return element;
  }

  /** Returns the element that equalled this one, or null if none did. */
  @Nullable E remove(E element) {
    int hole = slotOf(element);
    E removed = elementAt(hole);
    if (removed == null) {
      return null;
    }
    // Each later element of the run moves into the hole, unless that lies before its home.
    int mask = slots.length - 1;
    int at = (hole + 1) & mask;
    for (E later = elementAt(at); later != null; at = (at + 1) & mask, later = elementAt(at)) {
      if (((at - home(later)) & mask) >= ((at - hole) & mask)) {
        slots[hole] = later;
        hole = at;
      }
    }
    slots[hole] = null;
    size--;
    return removed;
  }

  Stream<E> stream() {
    return IntStream.range(0, slots.length).mapToObj(this::elementAt).filter(Objects::nonNull);
  }

  /** Returns the element's slot, or else the empty one that ends its run. */
  private int slotOf(E element) {
    int at = home(element);
    while (slots[at] != null && !element.equals(slots[at])) {
      at = (at + 1) & (slots.length - 1);
    }
    return at;
  }

  private int home(E element) {
    return (element.hashCode() * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
  }

  @SuppressWarnings("unchecked") // Only elements are stored.
  private @Nullable E elementAt(int slot) {
    return (E) slots[slot];
  }
}
