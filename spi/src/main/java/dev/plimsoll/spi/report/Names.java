package dev.plimsoll.spi.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Converts between the spellings of one name. */
public final class Names {
  private Names() {}

  /** Returns {@code onCreate} for the constant {@code ON_CREATE}. */
  public static String of(Enum<?> constant) {
    return camel(constant.name().toLowerCase(Locale.ROOT));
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

  public static List<String> all(Class<? extends Enum<?>> type) {
    return Stream.of(type.getEnumConstants()).map(Names::of).toList();
  }
}
