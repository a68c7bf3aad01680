package dev.plimsoll.core.internal.feed;

import dev.plimsoll.spi.feed.Metadata;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An object's latest state, and the nodes of the pods that relate to it. It equals another of the
 * same UID. Only the feed's thread reads or changes it.
 */
final class RelatedObject {
  Metadata state;
  private final int hash;
  private int pods;

  /** Most objects are pods, to which only one pod relates, and that needs no array. */
  private int onlyNode;

  /** The id of each pod's node, in order. */
  private int @Nullable [] nodes;

  RelatedObject(Metadata state) {
    this.state = state;
    hash = state.ref().uid().hashCode();
  }

  /** Counts a pod in, and returns whether it is the first on its node. */
  boolean addPodOn(int node) {
    if (pods == 0) {
      pods = 1;
      onlyNode = node;
      return true;
    }
    int[] ids = nodes == null ? new int[] {onlyNode, 0} : nodes;
    if (pods == ids.length) {
      ids = Arrays.copyOf(ids, pods + pods / 4 + 2);
    }
    int found = Arrays.binarySearch(ids, 0, pods, node);
    int at = found < 0 ? -1 - found : found;
    System.arraycopy(ids, at, ids, at + 1, pods++ - at);
    ids[at] = node;
    nodes = ids;
    return found < 0;
  }

  /** Counts out a pod that was counted in, and returns whether it was the last on its node. */
  boolean removePodOn(int node) {
    int[] ids = nodes;
    if (ids == null) {
      pods = 0;
      return true;
    }
    int at = Arrays.binarySearch(ids, 0, pods, node);
    System.arraycopy(ids, at + 1, ids, at, --pods - at);
    if (pods == 1) {
      onlyNode = ids[0];
      nodes = null;
    }
    return Arrays.binarySearch(ids, 0, pods, node) < 0;
  }

  boolean hasPods() {
    return pods > 0;
  }

  /** Returns each node's id once. */
  IntStream nodes() {
    int[] ids = nodes == null ? new int[] {onlyNode} : nodes;
    return IntStream.range(0, pods).filter(i -> i == 0 || ids[i] != ids[i - 1]).map(i -> ids[i]);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof RelatedObject that
            && hash == that.hash
            && state.ref().uid().equals(that.state.ref().uid()));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
