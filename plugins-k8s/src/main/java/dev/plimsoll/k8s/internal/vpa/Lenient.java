package dev.plimsoll.k8s.internal.vpa;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Confines what is wrong with one object to that object. */
public final class Lenient {
  private Lenient() {}

  /** Returns what the reader makes of the object, or the reason that names it as malformed. */
  public static <T> Resolution<T> read(KubeObject object, Function<KubeObject, T> reader) {
    try {
      return Resolution.of(reader.apply(object));
    } catch (MalformedException e) {
      return Resolution.none(Reason.malformed(object, e.getMessage()));
    }
  }

  /** Reads a field that must be one of some words; the first is its default. */
  public static String oneOf(Value field, String... words) {
    String word = field.scalar().orElse(words[0]);
    if (!List.of(words).contains(word)) {
      throw field.malformed("is \"" + word + "\", not one of " + String.join(", ", words));
    }
    return word;
  }

  public static Optional<Instant> time(Value field) {
    try {
      return field.scalar().map(text -> OffsetDateTime.parse(text).toInstant());
    } catch (DateTimeParseException e) {
      throw field.malformed("is not a time");
    }
  }

  /** Unwinds to the resolver chain with a reason that says that we could not look. */
  public static <A> Resolution<A> looked(Resolution<A> resolution) {
    for (Reason reason : resolution.reasons()) {
      if (reason.isFailure()) {
        throw reason.toFailure();
      }
    }
    return resolution;
  }
}
