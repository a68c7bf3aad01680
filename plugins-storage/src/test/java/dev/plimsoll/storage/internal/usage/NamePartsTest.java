package dev.plimsoll.storage.internal.usage;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Checks the scanner against the same rules written as regular expressions. */
class NamePartsTest {
  private static final String UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
  private static final Pattern PART = Pattern.compile(UUID + "|\\p{Alnum}+|\\P{Alnum}+");
  private static final Pattern VARYING =
      Pattern.compile(
          (UUID + "|R{5,10}|[0-9a-f]{6,}|(\\p{Alpha}*)\\d+|(\\p{Alpha}+?)R{5}|\\w*\\d\\w*")
              .replace("R", "[bcdfghjklmnpqrstvwxz2456789]"));

  private static final List<String> PIECES =
      List.of(
          "-",
          ".",
          "é😀",
          "web",
          "V",
          "1",
          "42",
          "x7k2p",
          "bcd",
          "face",
          "abcdefab-abcd-abcd-abcd-abcdefabcdef",
          "123e4567-e89b-12d3-a456-42661417400");

  @Test
  void agreesWithTheRegularExpressions() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder name = new StringBuilder();
      random.ints(random.nextInt(7), 0, PIECES.size()).mapToObj(PIECES::get).forEach(name::append);

      List<String> parts = NameParts.split(name.toString());

      assertThat(parts).isEqualTo(PART.matcher(name).results().map(MatchResult::group).toList());
      for (String part : parts) {
        assertThat(NameParts.generalise(part)).as(part).isEqualTo(generalised(part));
      }
    }
  }

  private static String generalised(String part) {
    Matcher varying = VARYING.matcher(part);
    return varying.matches()
        ? requireNonNullElse(varying.group(1), requireNonNullElse(varying.group(2), "")) + "*"
        : part;
  }
}
