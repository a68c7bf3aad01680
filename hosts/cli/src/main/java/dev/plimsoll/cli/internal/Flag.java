package dev.plimsoll.cli.internal;

import dev.plimsoll.spi.report.Option;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One flag of a command, or its operands.
 *
 * @param names its spellings, the long one last; none for the operands
 * @param label what help calls its value; empty if it takes none
 * @param description empty to leave it out of the help
 * @param settings the settings that it stands for, of which those that a plugin declares are set
 * @param choices the values that a shell offers
 */
record Flag(
    List<String> names,
    String label,
    String description,
    List<String> settings,
    List<String> choices) {
  /** Takes the flag as help would show it, such as {@code -n --namespace NAMESPACE}. */
  static Flag of(String syntax, String description, String... settings) {
    List<String> words = List.of(syntax.split(" "));
    int names = 0;
    while (names < words.size() && words.get(names).startsWith("-")) {
      names++;
    }
    return new Flag(
        words.subList(0, names),
        String.join(" ", words.subList(names, words.size())),
        description,
        List.of(settings),
        List.of());
  }

  static Flag of(Option<?> option) {
    List<String> names =
        option.isOperand()
            ? List.of()
            : Stream.concat(
                    option.letter().map(letter -> "-" + letter).stream(),
                    Stream.of("--" + option.name()))
                .toList();
    return new Flag(
        names,
        option.takesValue() ? option.label() : "",
        option.description(),
        option.setting().stream().toList(),
        option.choices());
  }

  Flag offering(List<String> values) {
    return new Flag(names, label, description, settings, values);
  }

  boolean isOperand() {
    return names.isEmpty();
  }

  boolean takesValue() {
    return !label.isEmpty();
  }

  // A record's own equals and hashCode are generated when first called, which slows every start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Flag that
        && names.equals(that.names)
        && label.equals(that.label)
        && description.equals(that.description)
        && settings.equals(that.settings)
        && choices.equals(that.choices);
  }

  @Override
  public int hashCode() {
    return names.hashCode();
  }

  @Override
  public String toString() {
    return isOperand() ? label : names.get(names.size() - 1);
  }
}
