package dev.plimsoll.storage.internal.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OwnerGraphTest {
  private final OwnerGraph graph = new OwnerGraph();

  /** Adds an object whose UID is its name, and returns its owner. The one called boss controls. */
  private ObjectRef add(String namespace, String name, String... owners) {
    List<?> references =
        Stream.of(owners)
            .map(
                owner ->
                    Map.of(
                        "apiVersion",
                        "v1",
                        "kind",
                        "Note",
                        "name",
                        owner,
                        "uid",
                        owner,
                        "controller",
                        owner.equals("boss")))
            .toList();
    return graph
        .add(
            Value.of(Map.of("metadata", Map.of("uid", name, "ownerReferences", references))),
            namespace)
        .orElse(null);
  }

  @Test
  void theControllerCountsAndElseTheFirstOwner() {
    assertThat(add("shop", "a", "other", "boss").name()).isEqualTo("boss");
    assertThat(add("shop", "b", "first", "second").name()).isEqualTo("first");
    assertThat(add("shop", "c")).isNull();
  }

  @Test
  void aClusterScopedOwnerAtTheTopHasNoNamespace() {
    ObjectRef middle = add("shop", "leaf", "middle");
    add("shop", "middle", "top");
    assertThat(graph.topmost(middle))
        .extracting(ObjectRef::name, ObjectRef::namespace)
        .containsExactly("top", "shop");
    add("", "top");
    assertThat(graph.topmost(middle).namespace()).isEmpty();
  }

  @Test
  void aCycleEnds() {
    add("shop", "hen", "egg");
    assertThat(graph.topmost(add("shop", "egg", "hen")).name()).isEqualTo("hen");
  }
}
