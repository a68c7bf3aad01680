package dev.plimsoll.core.internal.settings;

import static java.util.Comparator.comparingInt;

import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Guesses what an unknown setting was meant to be. */
final class Spelling {
  private static final int MOST_EDITS = 3;

  private Spelling() {}

  static String explainUnknown(String name, Set<String> known) {
    Optional<String> close =
        known.stream()
            .filter(
                candidate -> candidate.endsWith('.' + name) || edits(name, candidate) <= MOST_EDITS)
            .min(comparingInt(candidate -> edits(name, candidate)));
    if (close.isPresent()) {
      return "unknown; did you mean " + close.get() + "?";
    }
    String family = name.substring(0, name.indexOf('.') + 1);
    return known.stream().anyMatch(candidate -> candidate.startsWith(family))
        ? "unknown"
        : "unknown, as no plugin has " + family + "* settings; is that plugin loaded?";
  }

  /** Levenshtein's distance. */
  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, 1 + Math.min(row[j], diagonal));
      }
    }
    return row[to.length()];
  }
}
