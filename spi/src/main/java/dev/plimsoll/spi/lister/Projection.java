package dev.plimsoll.spi.lister;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of an object to keep: a tree of field names, through which arrays are transparent. */
public final class Projection {
  /** Nothing beyond what every {@link KubeObject} has. */
  public static final Projection NONE = new Projection(Map.of(), false);

  /** Everything. */
  public static final Projection ALL = new Projection(Map.of(), true);

  private final Map<String, Projection> members;
  private final boolean whole;
  private final int hash;

  private Projection(Map<String, Projection> members, boolean whole) {
    this.members = members;
    this.whole = whole;
    hash = 31 * members.hashCode() + Boolean.hashCode(whole);
  }

  /** Keeps all that is under each dotted path, such as {@code spec.containers.resources}. */
  public static Projection of(String... paths) {
    return Stream.of(paths)
        .map(path -> along(List.of(path.split("\\.", -1))))
        .reduce(NONE, Projection::and);
  }

  /** Keeps these annotations, whose keys may hold dots. */
  public static Projection annotations(String... keys) {
    return Stream.of(keys)
        .map(key -> along(List.of("metadata", "annotations", key)))
        .reduce(NONE, Projection::and);
  }

  private static Projection along(List<String> steps) {
    return steps.isEmpty()
        ? ALL
        : new Projection(
            Map.of(steps.get(0).intern(), along(steps.subList(1, steps.size()))), false);
  }

  /** Returns what keeps all that either does. */
  public Projection and(Projection other) {
    if (whole || other.whole) {
      return ALL;
    }
    Map<String, Projection> both = new HashMap<>(members);
    other.members.forEach((name, member) -> both.merge(name, member, Projection::and));
    return new Projection(Map.copyOf(both), false);
  }

  /** Returns whether this keeps all that the other does. */
  public boolean covers(Projection other) {
    if (whole || other.whole) {
      return whole;
    }
    for (Map.Entry<String, Projection> wanted : other.members.entrySet()) {
      Projection kept = members.get(wanted.getKey());
      if (kept == null || !kept.covers(wanted.getValue())) {
        return false;
      }
    }
    return true;
  }

  /** Returns what to keep of a member, or null to skip it. Decoders call this for every field. */
  public @Nullable Projection member(String name) {
    return whole ? this : members.get(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Projection that
        && hash == that.hash
        && whole == that.whole
        && members.equals(that.members);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
