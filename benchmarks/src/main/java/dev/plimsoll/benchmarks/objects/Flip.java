package dev.plimsoll.benchmarks.objects;

import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;

/** Two states of one object, given in turn, so that each is a change. */
final class Flip {
  private final Value first;
  private final Value second;
  private boolean flipped;

  Flip(MemoryCluster cluster, ResourceKind kind, String name) {
    first = cluster.labelled(kind, name, "a");
    second = cluster.labelled(kind, name, "b");
  }

  Value next() {
    flipped = !flipped;
    return flipped ? first : second;
  }
}
