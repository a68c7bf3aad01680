package dev.plimsoll.spi.lister;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** How much of a cluster a source has. Its types are {@link ListerSource#types}. Immutable. */
public final class Coverage {
  /** Every object of a cluster, so that one which is not there does not exist. */
  public static final Coverage CLUSTER = new Coverage(true, Set.of(), List.of(), Optional.empty());

  /** Only the objects that somebody chose, such as those in files. Others may well exist. */
  public static final Coverage EXCERPT = new Coverage(false, Set.of(), List.of(), Optional.empty());

  private final boolean exhaustive;
  private final Set<String> namespaces;
  private final List<String> gaps;
  private final Optional<Instant> moment;

  private Coverage(
      boolean exhaustive, Set<String> namespaces, List<String> gaps, Optional<Instant> moment) {
    this.exhaustive = exhaustive;
    this.namespaces = namespaces;
    this.gaps = gaps;
    this.moment = moment;
  }

  /** Returns a copy that has no namespaced objects but those of these namespaces. */
  public Coverage withNamespaces(Set<String> only) {
    return new Coverage(exhaustive, Collections.unmodifiableSet(new TreeSet<>(only)), gaps, moment);
  }

  /** Returns a copy that is known to lack something, so that no report from it is complete. */
  public Coverage withGap(String what) {
    return new Coverage(
        exhaustive, namespaces, Stream.concat(gaps.stream(), Stream.of(what)).toList(), moment);
  }

  /** Returns a copy that shows the cluster as it was at one time, as a backup does. */
  public Coverage withMoment(Instant time) {
    return new Coverage(exhaustive, namespaces, gaps, Optional.of(time));
  }

  /**
   * Returns the time that the source shows, if it is a record of the past that knows its time. A
   * rule that reads the clock should then read this instead.
   */
  public Optional<Instant> moment() {
    return moment;
  }

  /** Returns whether an object that it lacks, in a namespace that it covers, does not exist. */
  public boolean isExhaustive() {
    return exhaustive;
  }

  /** Returns the namespaces that it is confined to, sorted; empty if it is not confined. */
  public Set<String> namespaces() {
    return namespaces;
  }

  /** Returns what it is known to lack, in words. */
  public List<String> gaps() {
    return gaps;
  }
}
