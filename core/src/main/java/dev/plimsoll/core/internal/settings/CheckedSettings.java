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
import java.util.regex.Pattern;

/** Settings in which every name is declared and every value parses. */
public final class CheckedSettings implements Settings {
  /**
   * A setting, and the safe way to run its parser.
   *
   * @param refusal does what {@link CheckedSettings#refusal} does
   */
  public record Declared(
      Setting<?> setting, BiFunction<Setting<?>, String, Optional<String>> refusal) {}

  private static final Pattern MAY_HOLD_SECRET = Pattern.compile("@|\\s[^\\s:=]*+[:=]");

  private final Set<String> declared;
  private final Map<String, String> texts;

  private CheckedSettings(Set<String> declared, Map<String, String> texts) {
    this.declared = declared;
    this.texts = texts;
  }

  /**
   * Reads each declared setting from the layers.
   *
   * @throws PlimsollException listing everything that is wrong
   */
  public static Settings check(List<Declared> settings, SettingLayers layers) {
    List<String> problems = new ArrayList<>();
    Set<String> declared = new TreeSet<>();
    Map<String, String> texts = new HashMap<>();
    for (Declared declaration : settings) {
      Setting<?> setting = declaration.setting;
      declared.add(setting.name());
      SettingLayers.Given given = layers.find(setting).orElse(null);
      if (given != null) {
        texts.put(setting.name(), given.text());
        Optional<String> problem =
            given.text().isEmpty()
                ? Optional.of("is empty")
                : declaration.refusal.apply(setting, given.text());
        problem.ifPresent(why -> problems.add(given.origin() + ": " + discreet(why, given.text())));
      }
    }
    for (String name : layers.names()) {
      if (!declared.contains(name)
          && settings.stream().noneMatch(map -> SettingLayers.isEntry(name, map.setting))) {
        problems.add(name + ": " + Spelling.explainUnknown(name, declared));
      }
    }
    if (!problems.isEmpty()) {
      throw PlimsollException.invalidSettings(problems);
    }
    return new CheckedSettings(declared, texts);
  }

  /** A value is not quoted if it has a URL's password, or has run on into a file's next line. */
  private static String discreet(String why, String text) {
    return MAY_HOLD_SECRET.matcher(text).find() ? why.replaceAll("(?s)\".*\"", "the value") : why;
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
}
