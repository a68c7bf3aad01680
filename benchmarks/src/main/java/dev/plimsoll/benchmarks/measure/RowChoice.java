package dev.plimsoll.benchmarks.measure;

import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which rows to measure, and how often.
 *
 * @param rounds nothing to go on until the result is precise enough
 */
public record RowChoice(Pattern names, OptionalInt rounds) {
  /** Reads patterns, of which a row has to match one, and {@code -f ROUNDS}. */
  public static RowChoice of(List<String> words) {
    int flag = words.indexOf("-f");
    List<String> patterns =
        flag < 0
            ? words
            : Stream.concat(words.stream().limit(flag), words.stream().skip(flag + 2L)).toList();
    return new RowChoice(
        Pattern.compile(String.join("|", patterns)),
        flag < 0 ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(words.get(flag + 1))));
  }

  /** Returns whether it chooses a row that goes by these names. */
  public boolean has(String... any) {
    return Stream.of(any).anyMatch(names.asPredicate());
  }
}
