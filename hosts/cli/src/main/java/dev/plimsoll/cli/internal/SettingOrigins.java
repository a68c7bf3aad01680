package dev.plimsoll.cli.internal;

import static java.util.Comparator.naturalOrder;

import dev.plimsoll.spi.Setting;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the user has given each setting. Another tool's variable, such as {@code KUBECONFIG}, was
 * not meant for Plimsoll in particular, and does not count.
 *
 * @param declared every setting, by its name
 */
record SettingOrigins(
    Map<String, Setting<?>> declared,
    Map<String, String> byFlag,
    Map<String, String> bySet,
    Map<String, String> environment,
    Map<String, String> byFile) {
  /** The strongest comes first. */
  enum Origin {
    FLAG,
    SET,
    ENVIRONMENT,
    FILE,
    NOWHERE;

    boolean beats(Origin other) {
      return compareTo(other) < 0;
    }

    boolean isCommandLine() {
      return beats(ENVIRONMENT);
    }
  }

  Origin of(String name) {
    return Stream.of(Origin.values())
        .filter(origin -> textIn(origin, name).isPresent())
        .findFirst()
        .orElse(Origin.NOWHERE);
  }

  Origin strongestOf(Collection<String> names) {
    return names.stream().map(this::of).min(naturalOrder()).orElse(Origin.NOWHERE);
  }

  boolean has(String name) {
    return of(name) != Origin.NOWHERE;
  }

  Optional<String> text(String name) {
    return textIn(of(name), name);
  }

  /** Returns whether any variable gives a setting, another tool's included. */
  boolean isInEnvironment(String name) {
    return variables(name).anyMatch(variable -> variable(variable).isPresent());
  }

  private Optional<String> textIn(Origin origin, String name) {
    return switch (origin) {
      case FLAG -> Optional.ofNullable(byFlag.get(name));
      case SET -> Optional.ofNullable(bySet.get(name));
      case ENVIRONMENT -> variables(name).findFirst().flatMap(this::variable);
      case FILE -> Optional.ofNullable(byFile.get(name));
      case NOWHERE -> Optional.empty();
    };
  }

  /** Plimsoll's own comes first. */
  private Stream<String> variables(String name) {
    return Stream.ofNullable(declared.get(name)).flatMap(setting -> setting.variables().stream());
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(text -> !text.isEmpty());
  }
}
