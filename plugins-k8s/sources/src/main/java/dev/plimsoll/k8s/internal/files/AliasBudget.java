package dev.plimsoll.k8s.internal.files;

/**
 * How much YAML's aliases may still expand to, in characters. All files of an input share one
 * budget, which grows with what they spell out, so the work stays linear in their size.
 */
final class AliasBudget {
  private static final int FACTOR = 10;

  /** What a value costs beside its text. */
  private static final int VALUE = 8;

  private long left = 16 << 20;

  void earn(int characters) {
    left += (long) FACTOR * (VALUE + characters);
  }

  void spend(int characters, int line) {
    left -= VALUE + characters;
    if (left < 0) {
      throw new BadSyntax(
          line, "aliases expand to over " + FACTOR + " times the size of the input, plus 16 MiB");
    }
  }
}
