package dev.plimsoll.benchmarks.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.function.Function;

/** Two states of one object, given in turn, so that each is a change. They differ in a label. */
final class Flip<T> {
  private final T first;
  private final T second;
  private boolean flipped;

  Flip(Generator.Draft draft, Function<byte[], T> decoder) {
    String json = MemoryCluster.json(draft);
    first = decoder.apply(labelled(json, "a"));
    second = decoder.apply(labelled(json, "b"));
  }

  /** Returns one for each of a type's objects. */
  static <T> Shuffled<Flip<T>> all(
      MemoryCluster cluster, ResourceKind kind, Function<byte[], T> decoder) {
    List<Generator.Draft> drafts = cluster.drafts(kind);
    return new Shuffled<>(drafts.size(), n -> new Flip<>(drafts.get(n), decoder));
  }

  private static byte[] labelled(String json, String version) {
    return json.replaceFirst("\"labels\": \\{", "$0\"version\": \"" + version + "\", ")
        .getBytes(UTF_8);
  }

  T next() {
    flipped = !flipped;
    return flipped ? first : second;
  }
}
