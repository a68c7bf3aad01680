package dev.plimsoll.toolkit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A walk from an object up through its owners, which ends even if they form a loop.
 *
 * @param owners nearest first, and without the object itself
 * @param again the owner that was met for a second time, if the walk ended so
 * @param <T> an object, or a reference to one
 */
public record OwnerWalk<T>(List<T> owners, Optional<T> again) {
  /**
   * Walks up from an object.
   *
   * @param ownerOf gives the owner to go on with, if there is one
   * @param identity gives what tells two objects apart
   */
  public static <T> OwnerWalk<T> from(
      T start, Function<T, Optional<T>> ownerOf, Function<T, ?> identity) {
    List<T> owners = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    seen.add(identity.apply(start));
    Optional<T> next = ownerOf.apply(start);
    while (next.isPresent() && seen.add(identity.apply(next.get()))) {
      owners.add(next.get());
      next = ownerOf.apply(next.get());
    }
    return new OwnerWalk<>(owners, next);
  }

  /** Returns the last owner that was reached, if any was. */
  public Optional<T> top() {
    return owners.isEmpty() ? Optional.empty() : Optional.of(owners.get(owners.size() - 1));
  }
}
