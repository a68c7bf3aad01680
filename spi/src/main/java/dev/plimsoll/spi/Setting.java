package dev.plimsoll.spi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one setting: its name, meaning and type. Immutable.
 *
 * <p>In the environment, {@code etcd.quota-bytes} is {@code PLIMSOLL_ETCD_QUOTA_BYTES}.
 *
 * @param <T> the type of its parsed value
 */
public final class Setting<T> {
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9]*([.-][a-z0-9]+)*");

  private final String name;
  private final String description;
  private final Function<String, T> parser;
  private final @Nullable String defaultText;
  private final List<String> variables;
  private final boolean map;

  private Setting(
      String name,
      String description,
      Function<String, T> parser,
      @Nullable String defaultText,
      List<String> variables,
      boolean map) {
    this.name = name;
    this.description = description;
    this.parser = parser;
    this.defaultText = defaultText;
    this.variables = variables;
    this.map = map;
  }

  /**
   * Declares a setting of any type.
   *
   * @param name lower-case words joined by dots and dashes, by custom starting with the plugin's
   *     name
   * @param parser throws {@link IllegalArgumentException} to refuse a value. Its message is shown,
   *     so it should quote the value unless that may be a secret
   */
  public static <T> Setting<T> of(String name, String description, Function<String, T> parser) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a setting is named like my-plugin.page-size, not " + name);
    }
    String variable = "PLIMSOLL_" + name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    return new Setting<>(name, description, parser, null, List.of(variable), false);
  }

  /** Declares text, which is taken as it is and never shown. */
  public static Setting<String> text(String name, String description) {
    return of(name, description, Function.identity());
  }

  /** Declares the path of a file, which need not exist yet. */
  public static Setting<Path> path(String name, String description) {
    return of(name, description, Path::of);
  }

  /** Declares {@code true} or {@code false}; the default is false. */
  public static Setting<Boolean> flag(String name, String description) {
    return of(name, description, SettingSyntax::flag).withDefault("false");
  }

  /** Declares a whole number from 1. */
  public static Setting<Integer> count(String name, String description) {
    return of(name, description, SettingSyntax::count);
  }

  /** Declares a positive duration with units, such as {@code 500ms} or {@code 1m30s}. */
  public static Setting<Duration> duration(String name, String description) {
    return of(name, description, SettingSyntax::duration);
  }

  /**
   * Declares a positive number of bytes, such as {@code 8589934592}, {@code 8Gi} or {@code 8GB}.
   */
  public static Setting<Long> bytes(String name, String description) {
    return of(name, description, SettingSyntax::bytes);
  }

  /**
   * Declares a map whose values are each parsed as the given setting's, whose name and description
   * it takes. Users write {@code a=1,b=2}, or set one entry as {@code NAME.a}, which is what
   * nesting in a settings file does. Entries from the file, the environment and the host add up. By
   * default it is empty.
   */
  public static <T> Setting<Map<String, T>> mapOf(Setting<T> each) {
    return new Setting<>(
        each.name,
        each.description,
        text -> SettingSyntax.map(text, each.parser),
        null,
        each.variables,
        true);
  }

  /** Returns a copy with a default, spelled as a user would. */
  public Setting<T> withDefault(String text) {
    return new Setting<>(name, description, parser, text, variables, map);
  }

  /** Returns a copy that also reads another tool's environment variable, after Plimsoll's own. */
  public Setting<T> withVariable(String variable) {
    List<String> all = Stream.concat(variables.stream(), Stream.of(variable)).toList();
    return new Setting<>(name, description, parser, defaultText, all, map);
  }

  /** Returns the name that users set it by. */
  public String name() {
    return name;
  }

  /** Returns whether it was declared by {@link #mapOf}. */
  public boolean isMap() {
    return map;
  }

  /** Returns one line of help. */
  public String description() {
    return description;
  }

  /** Returns the default as a user would spell it. */
  public Optional<String> defaultText() {
    return Optional.ofNullable(defaultText);
  }

  /** Returns the environment variables that set it; the first that is present wins. */
  public List<String> variables() {
    return variables;
  }

  /**
   * Returns the value that the text spells.
   *
   * @throws IllegalArgumentException if it spells none
   */
  public T parse(String text) {
    return parser.apply(text);
  }

  @Override
  public String toString() {
    return name;
  }
}
