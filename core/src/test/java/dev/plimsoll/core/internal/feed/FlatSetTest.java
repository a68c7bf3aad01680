package dev.plimsoll.core.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FlatSetTest {
  /** Few hashes make long runs, some of which wrap round. */
  private record Colliding(int id) {
    @Override
    public int hashCode() {
      return id % 7;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Colliding that && id == that.id;
    }
  }

  @Property(seed = "1", tries = 100)
  void itKeepsTheInstancesThatAMapWould(@ForAll Random random) {
    FlatSet<Colliding> set = new FlatSet<>();
    Map<Colliding, Colliding> model = new HashMap<>();
    int range = 1 + random.nextInt(60);
    for (int step = 0; step < 300; step++) {
      Colliding element = new Colliding(random.nextInt(range));
      if (random.nextBoolean()) {
        assertThat(set.intern(element)).isSameAs(model.computeIfAbsent(element, same -> same));
      } else {
        assertThat(set.remove(element)).isSameAs(model.remove(element));
      }
    }
    assertThat(set.stream()).containsExactlyInAnyOrderElementsOf(model.keySet());
  }
}
