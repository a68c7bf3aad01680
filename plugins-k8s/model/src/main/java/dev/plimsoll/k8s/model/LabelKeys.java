package dev.plimsoll.k8s.model;

import static java.util.Comparator.comparing;

import dev.plimsoll.spi.lister.LabelSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keys under which to index selectors, so that a pod meets only those that could match it. A
 * selector that matches some labels has a key in common with them, and only one.
 */
public final class LabelKeys {
  private static final String ANY = "";

  private LabelKeys() {}

  /** Returns a selector's keys: the values of one label that it requires, such as an app's name. */
  public static List<String> of(String namespace, LabelSelector selector) {
    return selector.requiredLabels().entrySet().stream()
        .min(
            comparing((Map.Entry<String, Set<String>> label) -> !isTelling(label.getKey()))
                .thenComparing(Map.Entry::getKey))
        .map(
            label ->
                label.getValue().stream()
                    .map(value -> key(namespace, label.getKey(), value))
                    .toList())
        .orElseGet(() -> ofAny(namespace));
  }

  /** Returns the key of a selector that must always be tried. */
  public static List<String> ofAny(String namespace) {
    return List.of(key(namespace, ANY, ANY));
  }

  /** Returns the keys under which to look for the selectors that match some labels. */
  public static List<String> matching(String namespace, Map<String, String> labels) {
    List<String> keys = new ArrayList<>(labels.size() + 1);
    keys.add(key(namespace, ANY, ANY));
    labels.forEach((name, value) -> keys.add(key(namespace, name, value)));
    return keys;
  }

  private static boolean isTelling(String label) {
    return label.endsWith("app") || label.endsWith("name");
  }

  private static String key(String namespace, String label, String value) {
    return namespace + " " + label + " " + value;
  }
}
