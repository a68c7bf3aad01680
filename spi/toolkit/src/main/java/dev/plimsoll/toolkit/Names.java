package dev.plimsoll.toolkit;

import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Unit;
import java.util.List;
import java.util.stream.Stream;

/** Converts between the spellings of one name. */
public final class Names {
  private Names() {}

  /** Returns {@code onCreate} for the constant {@code ON_CREATE}. */
  public static String of(Enum<?> constant) {
    return Unit.TEXT.format(constant);
  }

  /** Returns {@code sortBy} for {@code sort-by} or {@code sort_by}. */
  public static String camel(String words) {
    StringBuilder camel = new StringBuilder();
    boolean startsWord = false;
    for (int i = 0; i < words.length(); i++) {
      char letter = words.charAt(i);
      boolean separates = letter == '-' || letter == '_';
      if (!separates) {
        camel.append(startsWord ? Character.toUpperCase(letter) : letter);
      }
      startsWord = separates;
    }
    return camel.toString();
  }

  /** Returns the constant that the text spells in any case, or throws with the choices. */
  public static <E extends Enum<E>> E parse(Class<E> type, String text) {
    for (E constant : type.getEnumConstants()) {
      if (of(constant).equalsIgnoreCase(text.strip())) {
        return constant;
      }
    }
    throw new IllegalArgumentException(
        '"' + text + "\" is not one of " + String.join(", ", all(type)));
  }

  /** Returns the spelling of each constant. */
  public static List<String> all(Class<? extends Enum<?>> type) {
    return Stream.of(type.getEnumConstants()).map(Names::of).toList();
  }

  /** Returns an option whose value is one of an enum's constants. */
  public static <E extends Enum<E>> Option<E> choice(String name, String description, E otherwise) {
    Class<E> type = otherwise.getDeclaringClass();
    return Option.of(
            Setting.of(name, description, text -> parse(type, text)).withDefault(of(otherwise)))
        .withChoices(all(type));
  }
}
