package dev.plimsoll.formats.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonObjectTest {
  @ParameterizedTest
  @ValueSource(ints = {5, 100})
  void itDoesWhatAHashMapDoes(int names) {
    Random random = new Random(names);
    Map<String, Integer> ours = new JsonObject<>();
    Map<String, Integer> expected = new HashMap<>();
    for (int step = 0; step < 5_000; step++) {
      String name = "name" + random.nextInt(names);
      int divisor = 2 + random.nextInt(30);
      switch (random.nextInt(20)) {
        case 0 ->
            assertThat(ours.values().removeIf(value -> value % divisor == 0))
                .isEqualTo(expected.values().removeIf(value -> value % divisor == 0));
        case 1 -> {
          ours.replaceAll((same, value) -> value + 1);
          expected.replaceAll((same, value) -> value + 1);
        }
        case 2, 3, 4, 5 -> assertThat(ours.remove(name)).isEqualTo(expected.remove(name));
        default -> assertThat(ours.put(name, step)).isEqualTo(expected.put(name, step));
      }
      assertThat(ours.equals(expected) && expected.equals(ours)).as("step %d", step).isTrue();
    }
  }

  @Test
  void aTimeIsSpelledAsTheJdkSpellsIt() {
    new Random(1)
        .longs(5_000, -70_000_000_000L, 300_000_000_000L)
        .forEach(
            seconds ->
                assertThat(Scalars.time(seconds))
                    .isEqualTo(Instant.ofEpochSecond(seconds).toString()));
  }
}
