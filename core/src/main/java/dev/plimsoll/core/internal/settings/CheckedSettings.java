package dev.plimsoll.core.internal.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Settings in which every name is declared and every value parses. */
public final class CheckedSettings implements Settings {
  /**
   * A setting, and the safe way to run its parser.
   *
   * @param refusal does what {@link CheckedSettings#refusal} does
   */
  public record Declared(
      Setting<?> setting, BiFunction<Setting<?>, String, Optional<String>> refusal) {}

  private final Set<String> declared;
  private final Map<String, String> texts;

  private CheckedSettings(Set<String> declared, Map<String, String> texts) {
    this.declared = declared;
    this.texts = texts;
  }

  /**
   * Merges the layers, the strongest first.
   *
   * @throws PlimsollException listing everything that is wrong
   */
  public static Settings check(
      List<Declared> settings,
      Map<String, String> explicit,
      Map<String, String> environment,
      Map<String, String> defaults) {
    List<String> problems = new ArrayList<>();
    Set<String> declared = new TreeSet<>();
    Map<String, String> texts = new HashMap<>();
    for (Declared declaration : settings) {
      Setting<?> setting = declaration.setting;
      String name = setting.name();
      declared.add(name);
      Given.in(explicit, name, name)
          .or(() -> Given.inEnvironment(environment, setting))
          .or(() -> Given.in(defaults, name, name))
          .or(() -> setting.defaultText().map(text -> new Given(name, text)))
          .ifPresent(
              given -> {
                texts.put(name, given.text);
                given.problemAs(declaration).ifPresent(problems::add);
              });
    }
    Stream.concat(explicit.keySet().stream(), defaults.keySet().stream())
        .distinct()
        .filter(name -> !declared.contains(name))
        .forEach(name -> problems.add(name + ": " + Spelling.explainUnknown(name, declared)));
    if (!problems.isEmpty()) {
      throw PlimsollException.invalidSettings(problems);
    }
    return new CheckedSettings(declared, texts);
  }

  /** Returns why a setting refuses the text, if it does. */
  public static Optional<String> refusal(Setting<?> setting, String text) {
    try {
      requireNonNull(setting.parse(text), "it returned null");
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(requireNonNullElse(e.getMessage(), "is not valid"));
    }
  }

  @Override
  public <T> Optional<T> find(Setting<T> setting) {
    if (!declared.contains(setting.name())) {
      throw new IllegalArgumentException(setting + " is not among any plugin's settings()");
    }
    return Optional.ofNullable(texts.get(setting.name())).map(setting::parse);
  }

  /** A value's text, and how to name where it came from. */
  private record Given(String origin, String text) {
    static Optional<Given> in(Map<String, String> layer, String key, String origin) {
      return Optional.ofNullable(layer.get(key)).map(text -> new Given(origin, text));
    }

    /** Shells leave variables empty to unset them. */
    static Optional<Given> inEnvironment(Map<String, String> environment, Setting<?> setting) {
      return setting.variables().stream()
          .flatMap(
              variable -> in(environment, variable, setting + " (from " + variable + ")").stream())
          .filter(given -> !given.text.isEmpty())
          .findFirst();
    }

    Optional<String> problemAs(Declared declared) {
      return (text.isEmpty()
              ? Optional.of("is empty")
              : declared.refusal.apply(declared.setting, text))
          .map(problem -> origin + ": " + problem);
    }
  }
}
