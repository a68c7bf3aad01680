package dev.plimsoll.spi.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

import java.util.List;
import java.util.Map;

/**
 * Says what a key belongs to. It is asked when a key first appears, and must be a pure function.
 */
@FunctionalInterface
public interface KeyLayout {
  /** Returns the place of any key at all, without changing or keeping the array. */
  KeyPlace place(byte[] key);

  /** Returns the layout in which {@code /pods/a} and {@code pods/b} both belong to {@code pods}. */
  static KeyLayout byFirstSegment() {
    return key -> {
      String text = new String(key, UTF_8);
      int start = text.startsWith("/") ? 1 : 0;
      int end = text.indexOf('/', start);
      return end > start ? KeyPlace.of(text.substring(start, end), "") : KeyPlace.OTHER;
    };
  }

  /**
   * Returns a layout with one resource to a prefix, in which the longest prefix wins. If a slash
   * follows in the rest of the key, what comes before it is the namespace.
   *
   * @param resourceByPrefix such as {@code /registry/pods/} to {@code pods}
   */
  static KeyLayout byPrefix(Map<String, String> resourceByPrefix) {
    List<Map.Entry<String, String>> longestFirst =
        Map.copyOf(resourceByPrefix).entrySet().stream()
            .sorted(comparingInt(entry -> -entry.getKey().length()))
            .toList();
    return key -> {
      String text = new String(key, UTF_8);
      for (Map.Entry<String, String> entry : longestFirst) {
        if (text.startsWith(entry.getKey())) {
          int start = entry.getKey().length();
          int end = text.indexOf('/', start);
          return KeyPlace.of(entry.getValue(), end < 0 ? "" : text.substring(start, end));
        }
      }
      return KeyPlace.OTHER;
    };
  }

  /** Returns whether these are the keys of a Kubernetes API server. */
  default boolean isKubernetes() {
    return false;
  }
}
