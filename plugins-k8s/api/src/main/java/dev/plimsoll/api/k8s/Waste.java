package dev.plimsoll.api.k8s;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.KeyPlace;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * Objects of one resource and namespace that can go for the same reason. Their bytes, and the
 * commands that delete them, are worked out from their names. Immutable.
 */
public final class Waste {
  private final Reason reason;
  private final KeyPlace place;
  private final Set<String> names;

  private Waste(Reason reason, KeyPlace place, Set<String> names) {
    this.reason = requireNonNull(reason);
    this.place = requireNonNull(place);
    this.names = names;
  }

  /**
   * Returns objects that can go. The report counts their dependents with them, and withholds any
   * that is not safe to delete.
   *
   * @param reason why they can go; its fix is what would stop them coming back
   * @param place their resource, as kubectl names it, and their namespace
   */
  public static Waste of(Reason reason, KeyPlace place, Collection<String> names) {
    return new Waste(reason, place, Collections.unmodifiableSet(new TreeSet<>(names)));
  }

  /** Returns why they can go, and what would stop them coming back. */
  public Reason reason() {
    return reason;
  }

  /** Returns their resource and namespace. */
  public KeyPlace place() {
    return place;
  }

  /** Returns their names, sorted. */
  public Set<String> names() {
    return names;
  }
}
