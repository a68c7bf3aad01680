package dev.plimsoll.core.internal.feed;

import dev.plimsoll.spi.feed.Metadata;
import java.util.IdentityHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An object's latest state, and how many pods on each node relate to it. It equals another of the
 * same UID. Only the feed's thread reads or changes it.
 *
 * @param <N> what stands for a node, by identity
 */
final class RelatedObject<N> {
  Metadata state;
  private final int hash;

  // Most objects are pods, which one node holds, so the first node needs no map.
  private @Nullable N first;
  private int podsOnFirst;
  private @Nullable IdentityHashMap<N, Integer> podsOnOthers;

  RelatedObject(Metadata state) {
    this.state = state;
    hash = state.ref().uid().hashCode();
  }

  /** Counts a pod in, or with -1 out, and returns how many the node then has. */
  int count(N node, int change) {
    if (node.equals(first) || (first == null && podsOnOthers == null)) {
      podsOnFirst += change;
      first = podsOnFirst == 0 ? null : node;
      return podsOnFirst;
    }
    IdentityHashMap<N, Integer> others =
        podsOnOthers == null ? new IdentityHashMap<>(2) : podsOnOthers;
    Integer pods = others.merge(node, change, (had, more) -> had + more == 0 ? null : had + more);
    podsOnOthers = others.isEmpty() ? null : others;
    return pods == null ? 0 : pods;
  }

  /** Returns how many nodes it is related to. */
  int nodes() {
    return (first == null ? 0 : 1) + (podsOnOthers == null ? 0 : podsOnOthers.size());
  }

  void forEachNode(Consumer<N> action) {
    if (first != null) {
      action.accept(first);
    }
    if (podsOnOthers != null) {
      podsOnOthers.keySet().forEach(action);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof RelatedObject<?> that
            && hash == that.hash
            && state.ref().uid().equals(that.state.ref().uid()));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
