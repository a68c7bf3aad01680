package dev.plimsoll.cli.internal;

import dev.plimsoll.spi.report.Option;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
    Map<Boolean, List<String>> words =
        Stream.of(syntax.split(" "))
            .collect(Collectors.partitioningBy(word -> word.matches("--?\\w.*")));
    return new Flag(
        words.getOrDefault(true, List.of()),
        String.join(" ", words.getOrDefault(false, List.of())),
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

  @Override
  public String toString() {
    return isOperand() ? label : names.get(names.size() - 1);
  }
}
