package dev.plimsoll.spi.report;

import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Something that a report can be told. {@code sort-by} is the flag {@code --sort-by} and the
 * route's parameter {@code sortBy}. Immutable.
 *
 * @param <T> the type of its parsed value
 */
public final class Option<T> {
  /** The namespace to keep to, which {@link Selection} heeds. */
  public static final Option<String> NAMESPACE =
      of(Setting.text("namespace", "Only this namespace.")).withLetter('n');

  /** The labels to select by, which {@link Selection} heeds. */
  public static final Option<LabelSelector> SELECTOR =
      of(Setting.of("selector", "Only what has these labels.", LabelSelector::parse))
          .withLetter('l');

  /** The column to sort by, which {@link Table#arrangedBy} heeds. */
  public static final Option<String> SORT_BY =
      of(Setting.text("sort-by", "A column to sort by. Numbers go largest first."))
          .withLabel("FIELD");

  /** How many rows to keep, which {@link Table#arrangedBy} heeds. For all it is the largest int. */
  public static final Option<Integer> TOP =
      of(Setting.of("top", "Only the first N rows; 0 for all.", Option::rows)).withLabel("N");

  private enum Form {
    VALUE,
    SWITCH,
    OPERAND,
    SETTING
  }

  private final Setting<T> declaration;
  private final Form form;
  private final String label;
  private final Optional<Character> letter;
  private final Optional<String> setting;
  private final List<String> choices;
  private final boolean namesObjects;
  private final Optional<ResourceKind> namedKind;

  private Option(
      Setting<T> declaration,
      Form form,
      String label,
      Optional<Character> letter,
      Optional<String> setting,
      List<String> choices,
      boolean namesObjects,
      Optional<ResourceKind> namedKind) {
    this.declaration = declaration;
    this.form = form;
    this.label = label;
    this.letter = letter;
    this.setting = setting;
    this.choices = choices;
    this.namesObjects = namesObjects;
    this.namedKind = namedKind;
  }

  private static <T> Option<T> of(Setting<T> declaration, Form form) {
    return new Option<>(
        declaration,
        form,
        declaration.name().toUpperCase(Locale.ROOT),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        false,
        Optional.empty());
  }

  /**
   * Returns an option with a setting's name, help, type and default. It is not itself a setting.
   */
  public static <T> Option<T> of(Setting<T> declaration) {
    return of(declaration, Form.VALUE);
  }

  /** Returns an option that takes no value, and is true if it is given. */
  public static Option<Boolean> flag(String name, String description) {
    return of(Setting.flag(name, description), Form.SWITCH);
  }

  /** Returns the words of a command line that follow no flag. The route has them under the name. */
  public static Option<String> operand(String name, String description) {
    return of(Setting.text(name, description), Form.OPERAND);
  }

  /**
   * Returns a flag that sets one of the host's settings for the command. The route has no such
   * parameter, since a server's settings are fixed. Unless it has a label, it takes no value.
   */
  public static Option<String> forSetting(String name, String setting, String description) {
    return new Option<>(
        Setting.text(name, description),
        Form.SETTING,
        "",
        Optional.empty(),
        Optional.of(setting),
        List.of(),
        false,
        Optional.empty());
  }

  /** Returns a copy whose value its help calls this, such as {@code FILE}. */
  public Option<T> withLabel(String text) {
    return new Option<>(declaration, form, text, letter, setting, choices, namesObjects, namedKind);
  }

  private Option<T> withLetter(char one) {
    return new Option<>(
        declaration, form, label, Optional.of(one), setting, choices, namesObjects, namedKind);
  }

  /** Returns a copy for which a shell offers these values. Others may still be valid. */
  public Option<T> withChoices(List<String> values) {
    return new Option<>(
        declaration, form, label, letter, setting, List.copyOf(values), namesObjects, namedKind);
  }

  /** Returns a copy whose value is the name of an object of one kind. */
  public Option<T> naming(ResourceKind kind) {
    return new Option<>(
        declaration, form, label, letter, setting, choices, true, Optional.of(kind));
  }

  /** Returns a copy whose values are {@code TYPE}, {@code TYPE/NAME} or {@code TYPE NAME}. */
  public Option<T> namingObjects() {
    return new Option<>(declaration, form, label, letter, setting, choices, true, Optional.empty());
  }

  private static int rows(String text) {
    if (!text.strip().matches("\\d{1,9}")) {
      throw new IllegalArgumentException('"' + text + "\" is not a number of rows, from 0");
    }
    int rows = Integer.parseInt(text.strip());
    return rows == 0 ? Integer.MAX_VALUE : rows;
  }

  /** Returns its name, without dashes before it. */
  public String name() {
    return declaration.name();
  }

  /** Returns one line of help. */
  public String description() {
    return declaration.description();
  }

  /** Returns what its help calls its value. */
  public String label() {
    return label;
  }

  /** Returns the letter of its short flag, if kubectl has one for it. */
  public Optional<Character> letter() {
    return letter;
  }

  /** Returns whether it is the words that follow no flag. */
  public boolean isOperand() {
    return form == Form.OPERAND;
  }

  /** Returns whether a value follows its flag. */
  public boolean takesValue() {
    return form != Form.SWITCH && !label.isEmpty();
  }

  /** Returns the host's setting that it stands for, if it was made by {@link #forSetting}. */
  public Optional<String> setting() {
    return setting;
  }

  /** Returns the fixed values that a shell offers. */
  public List<String> choices() {
    return choices;
  }

  /** Returns whether its values name objects, which a shell can then complete. */
  public boolean namesObjects() {
    return namesObjects;
  }

  /** Returns the kind of those objects, unless the user gives it. */
  public Optional<ResourceKind> namedKind() {
    return namedKind;
  }

  Setting<T> declaration() {
    return declaration;
  }
}
