package dev.plimsoll.toolkit.paging;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What somebody typed to find something. Each word must occur, in any case and any order. */
public record Words(List<String> lowerCase) {
  static final Words NONE = new Words(List.of());

  /** Text that is pasted from a chat or a document brings spaces that cannot be seen. */
  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}\\p{Cf}]");

  static Words of(String typed) {
    return new Words(
        SPACES
            .splitAsStream(typed.toLowerCase(Locale.ROOT))
            .filter(word -> !word.isEmpty())
            .toList());
  }

  public boolean isEmpty() {
    return lowerCase.isEmpty();
  }

  public boolean occurIn(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    for (String word : lowerCase) {
      if (!lower.contains(word)) {
        return false;
      }
    }
    return true;
  }

  /** Looks in the texts of a row, however deep. An object is also known as namespace/name. */
  boolean occurInRow(Object row) {
    if (isEmpty()) {
      return true;
    }
    StringBuilder texts = new StringBuilder();
    if (FieldPath.member(row, "namespace") instanceof String namespace) {
      texts.append(namespace).append('/').append(FieldPath.member(row, "name"));
    }
    collect(row, texts);
    return occurIn(texts.toString());
  }

  private static void collect(@Nullable Object value, StringBuilder texts) {
    if (value instanceof String || value instanceof ObjectRef || value instanceof Severity) {
      texts.append(' ').append(value);
    } else if (value instanceof Reason reason) {
      texts.append(' ').append(reason.code()).append(' ').append(reason.message());
    } else if (value instanceof Fields fields) {
      fields.asMap().forEach((name, member) -> collect(name.equals("uid") ? null : member, texts));
    } else if (value instanceof Collection<?> elements) {
      elements.forEach(element -> collect(element, texts));
    }
  }
}
