package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A JSON tree with its scalars taken out. They lie in a flat array instead, in the order of a walk
 * that takes members by name, and the shape says where each branch's begin. Immutable.
 */
final class Shape {
  static final Shape SCALAR = new Shape(null, new Shape[0], 1);
  static final Shape EMPTY_OBJECT = of(new String[0], new Shape[0]);

  private static final int FEW = 12;

  /** An object's names, sorted; null for an array or a scalar. */
  final String @Nullable [] names;

  final Shape[] children;

  /** How many scalars there are in the whole tree. */
  final int scalars;

  private final int[] offsets;
  private final int hash;

  private Shape(String @Nullable [] names, Shape[] children, int own) {
    this.names = names;
    this.children = children;
    offsets = new int[children.length];
    int count = own;
    for (int i = 0; i < children.length; i++) {
      offsets[i] = count;
      count += children[i].scalars;
    }
    scalars = count;
    hash = 31 * (31 * Arrays.hashCode(names) + Arrays.hashCode(children)) + scalars;
  }

  /** Returns an object's shape, or without names an array's. It takes the arrays as its own. */
  static Shape of(String @Nullable [] names, Shape[] children) {
    return new Shape(names, children, 0);
  }

  boolean isScalar() {
    return children.length == 0 && scalars == 1;
  }

  /** Returns which child has a name, or a negative number if none has. */
  int indexOf(String name) {
    String[] sorted = requireNonNull(names);
    if (sorted.length > FEW) {
      return Arrays.binarySearch(sorted, name);
    }
    for (int i = 0; i < sorted.length; i++) {
      if (sorted[i].equals(name)) {
        return i;
      }
    }
    return -1;
  }

  /** Returns how many of this tree's scalars come before a child's. */
  int offsetOf(int child) {
    return offsets[child];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Shape that
            && hash == that.hash
            && scalars == that.scalars
            && Arrays.equals(names, that.names)
            && Arrays.equals(children, that.children));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
