package dev.plimsoll.cli.internal.ask;

import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Turns an answer of any type into maps, lists, references, numbers, booleans and text. */
final class AnswerTree {
  private static final int DEEPEST = 64;

  private AnswerTree() {}

  static @Nullable Object of(@Nullable Object answer) {
    return of(answer, 0);
  }

  private static @Nullable Object of(@Nullable Object value, int depth) {
    if (depth > DEEPEST) {
      throw new PlimsollException(
          PLUGIN_FAILED, "the plugin's answer is nested more than " + DEEPEST + " deep");
    }
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof ObjectRef) {
      return value;
    }
    if (value instanceof Optional<?> optional) {
      return of(optional.orElse(null), depth + 1);
    }
    if (value instanceof OptionalLong optional) {
      return optional.isPresent() ? optional.getAsLong() : null;
    }
    // An object is shown by its reference alone, since its fields could be a Secret's.
    if (value instanceof KubeObject object) {
      return object.ref();
    }

    if (value instanceof Collection<?> elements) {
      return elements.stream().<@Nullable Object>map(element -> of(element, depth + 1)).toList();
    }
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((name, member) -> members.put(String.valueOf(name), of(member, depth + 1)));
      return members;
    }
    if (value instanceof Reason reason) {
      members.put("code", reason.code());
      members.put("message", reason.message());
      members.put("fix", reason.fix());
      return members;
    }
    if (value instanceof Record) {
      for (RecordComponent part : value.getClass().getRecordComponents()) {
        members.put(part.getName(), of(read(part.getAccessor(), value), depth + 1));
      }
      return members;
    }
    return value.toString();
  }

  private static @Nullable Object read(Method accessor, Object record) {
    try {
      accessor.setAccessible(true);
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new PlimsollException(
          PLUGIN_FAILED,
          "the plugin's " + accessor + " failed: " + requireNonNullElse(e.getCause(), e),
          e);
    }
  }
}
