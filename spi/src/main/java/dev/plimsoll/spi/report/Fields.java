package dev.plimsoll.spi.report;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.resolver.Reason;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object, in the order in which it was filled. It must not be changed once it is in a
 * result.
 *
 * <p>A value may be null, text, a number, a boolean, another {@code Fields}, or a map or an
 * iterable of such values. An empty optional is null, and an enum's constant is its name in lower
 * camel case. An {@link ObjectRef} and a {@link Reason} are objects, the same in every report.
 * Anything else is written as its {@code toString()}.
 */
public final class Fields {
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

  /** Creates an object with no fields. */
  public Fields() {}

  /**
   * Returns a reference's {@code apiVersion}, {@code kind}, {@code namespace}, {@code name} and
   * {@code uid}.
   */
  public static Fields of(ObjectRef ref) {
    return new Fields()
        .put("apiVersion", ref.apiVersion())
        .put("kind", ref.kind())
        .put("namespace", unlessEmpty(ref.namespace()))
        .put("name", ref.name())
        .put("uid", unlessEmpty(ref.uid()));
  }

  /** Returns a reason's {@code code}, {@code message} and {@code fix}. */
  public static Fields of(Reason reason) {
    return new Fields()
        .put("code", reason.code())
        .put("message", reason.message())
        .put("fix", unlessEmpty(reason.fix()));
  }

  /**
   * Returns a diagnostic's reason, and its {@code severity}, {@code object}, {@code file} and
   * {@code line}.
   */
  public static Fields of(Diagnostic found) {
    return of(found.reason())
        .put("severity", found.severity())
        .put("object", found.object())
        .put("file", found.origin().map(Origin::file))
        .put("line", found.origin().map(Origin::line));
  }

  /** Returns the text, or nothing in place of empty text, so that JSON has null for it. */
  public static Optional<String> unlessEmpty(String text) {
    return text.isEmpty() ? Optional.empty() : Optional.of(text);
  }

  /** Sets a field, and returns this object. */
  public Fields put(String name, @Nullable Object value) {
    Object plain = unwrap(value);
    if (plain instanceof Iterable<?> elements
        && !(plain instanceof Collection || plain instanceof Path)) {
      // It may be a stream's, which can be gone through only once.
      plain = StreamSupport.stream(elements.spliterator(), false).toList();
    }
    values.put(requireNonNull(name), plain);
    return this;
  }

  /** Sets each field of another object, and returns this one. */
  public Fields putAll(Fields other) {
    values.putAll(other.values);
    return this;
  }

  /** Returns the fields, in order. */
  public Map<String, @Nullable Object> asMap() {
    return Collections.unmodifiableMap(values);
  }

  /**
   * Returns what an optional holds, or null if it is empty. Any other value is returned as it is.
   */
  public static @Nullable Object unwrap(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return unwrap(optional.orElse(null));
    }
    if (value instanceof OptionalLong optional) {
      return optional.isPresent() ? optional.getAsLong() : null;
    }
    if (value instanceof OptionalInt optional) {
      return optional.isPresent() ? optional.getAsInt() : null;
    }
    if (value instanceof OptionalDouble optional) {
      return optional.isPresent() ? optional.getAsDouble() : null;
    }
    return value;
  }
}
