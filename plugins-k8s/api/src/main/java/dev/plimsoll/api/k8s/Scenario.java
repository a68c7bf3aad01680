package dev.plimsoll.api.k8s;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Changes to try on a cluster. They happen in this order: nodes join, the manifests that lie over
 * the cluster are applied, proposals are adopted, nodes fail, and nodes are drained. Immutable.
 *
 * <pre>{@code
 * plimsoll.resolve(new ForecastOf(Scenario.NONE.adding("gen-1", 2).draining(List.of("old-1"))));
 * }</pre>
 */
public final class Scenario {
  /** No change, so that only the waiting pods and any manifests are played out. */
  public static final Scenario NONE = new Scenario(Set.of(), Set.of(), Map.of(), false);

  private final Set<String> drained;
  private final Set<String> lost;
  private final Map<String, Integer> added;
  private final boolean adoptsProposals;

  private Scenario(
      Set<String> drained, Set<String> lost, Map<String, Integer> added, boolean adoptsProposals) {
    this.drained = drained;
    this.lost = lost;
    this.added = added;
    this.adoptsProposals = adoptsProposals;
  }

  /** Returns a copy in which these nodes are drained too, as by {@code kubectl drain}. */
  public Scenario draining(Collection<String> nodes) {
    return new Scenario(union(drained, nodes), lost, added, adoptsProposals);
  }

  /** Returns a copy in which these nodes fail too, all at once. */
  public Scenario losing(Collection<String> nodes) {
    return new Scenario(drained, union(lost, nodes), added, adoptsProposals);
  }

  /** Returns a copy in which some empty nodes like an existing one join too. */
  public Scenario adding(String like, int count) {
    if (count < 1) {
      throw new IllegalArgumentException("a count of nodes starts at 1: " + count);
    }
    Map<String, Integer> all = new TreeMap<>(added);
    all.merge(like, count, Math::addExact);
    return new Scenario(drained, lost, Collections.unmodifiableMap(all), adoptsProposals);
  }

  /** Returns a copy in which every pod has what its autoscaler proposes, whatever the mode. */
  public Scenario adoptingProposals() {
    return new Scenario(drained, lost, added, true);
  }

  private static Set<String> union(Set<String> names, Collection<String> more) {
    Set<String> all = new TreeSet<>(names);
    all.addAll(more);
    return Collections.unmodifiableSet(all);
  }

  /** Returns the nodes that are drained, sorted. */
  public Set<String> drained() {
    return drained;
  }

  /** Returns the nodes that fail, sorted. */
  public Set<String> lost() {
    return lost;
  }

  /** Returns how many nodes join, by the node that they are like. */
  public Map<String, Integer> added() {
    return added;
  }

  /** Returns whether every pod has its autoscaler's proposal. */
  public boolean adoptsProposals() {
    return adoptsProposals;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Scenario that
        && drained.equals(that.drained)
        && lost.equals(that.lost)
        && added.equals(that.added)
        && adoptsProposals == that.adoptsProposals;
  }

  @Override
  public int hashCode() {
    return Objects.hash(drained, lost, added, adoptsProposals);
  }
}
