package dev.plimsoll.k8s.vpa.internal;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.toolkit.Names;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Confines what is wrong with one object to that object. */
public final class Lenient {
  private static final ClassValue<List<String>> WORDS =
      new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
          return Stream.of(type.getEnumConstants())
              .map(constant -> word((Enum<?>) constant))
              .toList();
        }
      };

  private Lenient() {}

  /** Returns what the reader makes of the object, or the reason that names it as malformed. */
  public static <T> Resolution<T> read(KubeObject object, Function<KubeObject, T> reader) {
    try {
      return Resolution.of(reader.apply(object));
    } catch (MalformedException e) {
      return Resolution.<T>none(Reason.malformed(object, e.getMessage())).about(object.ref());
    }
  }

  /**
   * Reads a field that must be one of some words; the first is its default. False is what YAML
   * makes of an unquoted {@code Off}, and is read as its writer meant it.
   */
  public static String oneOf(Value field, String... words) {
    String word = field.json().equals(Optional.of(false)) ? "Off" : field.scalar().orElse(words[0]);
    if (!List.of(words).contains(word)) {
      throw field.malformed("is \"" + word + "\", not one of " + String.join(", ", words));
    }
    return word;
  }

  /**
   * Reads a field that must spell one of an enum's constants in camel case; the first is its
   * default.
   */
  public static <E extends Enum<E>> E oneOf(Value field, Class<E> type) {
    E[] constants = type.getEnumConstants();
    List<String> words = WORDS.get(type);
    return constants[words.indexOf(oneOf(field, words.toArray(String[]::new)))];
  }

  /**
   * Returns {@code InPlace} for the constant {@code IN_PLACE}, as Kubernetes spells such values.
   */
  public static String word(Enum<?> constant) {
    String camel = Names.of(constant);
    return Character.toUpperCase(camel.charAt(0)) + camel.substring(1);
  }

  public static Optional<Instant> time(Value field) {
    try {
      return field.scalar().map(text -> OffsetDateTime.parse(text).toInstant());
    } catch (DateTimeParseException e) {
      throw field.malformed("is not a time");
    }
  }
}
