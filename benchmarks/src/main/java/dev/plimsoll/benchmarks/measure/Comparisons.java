package dev.plimsoll.benchmarks.measure;

import dev.plimsoll.benchmarks.measure.Ratios.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Sets JMH benchmarks against each other. A round of a row is one {@linkplain Contestant#bout bout}
 * between two new JVMs, since no two compile the same code alike. A row that has a target goes on
 * while its {@linkplain Samples#error error} is too wide.
 */
public final class Comparisons {
  private static final double WANTED_ERROR = 0.1;
  private static final int LEAST_ROUNDS = 3;
  private static final int MOST_ROUNDS = 16;

  private record Comparison(String what, Case first, Case second, Target target) {}

  private final RowChoice chosen;
  private final List<Comparison> rows = new ArrayList<>();

  public Comparisons(RowChoice chosen) {
    this.chosen = chosen;
  }

  /** Adds a row that divides the first case's time by the second's, if it is chosen. */
  public void time(String what, Case first, Case second, Target target) {
    if (chosen.has(what, first.name(), second.name())) {
      rows.add(new Comparison(what, first, second, target));
    }
  }

  /** Returns the cases of the chosen rows. */
  public List<Case> cases() {
    return rows.stream().flatMap(row -> Stream.of(row.first, row.second)).distinct().toList();
  }

  /** Measures the chosen rows. */
  public Ratios run(Consumer<String> progress) throws IOException {
    String classPath = System.getProperty("java.class.path");
    Ratios table = new Ratios();
    for (Comparison row : rows) {
      Samples nanos = new Samples();
      Contestant.Bout bout;
      do {
        bout = Contestant.bout(row.first, classPath, row.second, classPath);
        nanos.add(bout.first().nanos(), bout.second().nanos());
        progress.accept(
            "%s, round %d: %,.1f and %,.1f ns"
                .formatted(row.what, nanos.count(), bout.first().nanos(), bout.second().nanos()));
      } while (goesOn(row, nanos));
      table.add(row.what, nanos, bout, row.target);
    }
    return table;
  }

  private boolean goesOn(Comparison row, Samples samples) {
    return samples.count() < chosen.rounds().orElse(LEAST_ROUNDS)
        || (chosen.rounds().isEmpty()
            && !row.target.equals(Target.NONE)
            && samples.error() >= WANTED_ERROR
            && samples.count() < MOST_ROUNDS);
  }
}
