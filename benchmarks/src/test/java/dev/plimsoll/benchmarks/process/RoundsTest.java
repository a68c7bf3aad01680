package dev.plimsoll.benchmarks.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RoundsTest {
  private final StringBuilder order = new StringBuilder();

  private Timed taking(String name, Double... seconds) {
    Iterator<Double> next = List.of(seconds).iterator();
    return new Timed(
        name,
        seconds.length,
        () -> {
          order.append(name);
          return new Run(next.next(), 1, 1, "");
        },
        run -> run.seconds() > 0);
  }

  @Test
  void aSlowCommandsFewRoundsAreSpreadAmongTheOthers() throws Exception {
    List<Timed> commands = List.of(taking("a", 5.0, 1.0, 9.0, 2.0, 3.0), taking("b", 4.0, 6.0));

    Timed.interleave(commands, Integer.MAX_VALUE, step -> {});

    assertThat(order).hasToString("abaaaba");
    assertThat(Timed.spreadOf(commands)).containsPattern("a .* 5 .* 3.00 s .* 1.00 s .* 9.00 s");
  }

  @Test
  void aWrongAnswerIsNeverTimed() {
    assertThatThrownBy(() -> Timed.interleave(List.of(taking("a", 0.0)), 1, step -> {}))
        .hasMessageContaining("a gave a wrong");
  }

  @Test
  void aPatternThatChoosesNothingIsRefusedBeforeAnyClusterStarts() {
    assertThatThrownBy(
            () ->
                new EndToEnd(Path.of("none"), 1, order::append)
                    .run(300, 600, Pattern.compile("nodse")))
        .hasMessageContainingAll("nodse matches none", "One object, nodes NAME; 600 : 300 pods");
    assertThat(order).isEmpty();
  }
}
