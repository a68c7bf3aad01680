package dev.plimsoll.k8s.capacity.internal;

import dev.plimsoll.k8s.model.Pools;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of {@code --by}.
 *
 * @param text as the user gave it
 * @param keys the labels that name a group, of which the first that is present counts
 */
record Grouping(String text, Kind kind, List<String> keys) {
  static final List<String> CHOICES =
      List.of("pool", "zone", "node-label:", "namespace", "workload", "label:");

  private static final Pattern BY_LABEL = Pattern.compile("(node-)?label:([\\w./-]+)");

  enum Kind {
    NODE_LABEL,
    NAMESPACE,
    WORKLOAD,
    POD_LABEL
  }

  static Grouping parse(String text) {
    Matcher label = BY_LABEL.matcher(text);
    if (label.matches()) {
      return new Grouping(
          text, label.group(1) == null ? Kind.POD_LABEL : Kind.NODE_LABEL, List.of(label.group(2)));
    }
    return switch (text) {
      case "pool" -> new Grouping(text, Kind.NODE_LABEL, Pools.LABELS);
      case "zone" -> new Grouping(text, Kind.NODE_LABEL, Pools.ZONE_LABELS);
      case "namespace" -> new Grouping(text, Kind.NAMESPACE, List.of());
      case "workload" -> new Grouping(text, Kind.WORKLOAD, List.of());
      default ->
          throw new IllegalArgumentException(
              '"'
                  + text
                  + "\" is not pool, zone, node-label:KEY, namespace, workload or label:KEY");
    };
  }

  boolean isOfNodes() {
    return kind == Kind.NODE_LABEL;
  }

  Optional<String> nameIn(Map<String, String> labels) {
    return keys.stream().map(labels::get).filter(Objects::nonNull).findFirst();
  }

  /** Returns the selector of the label that names the group, or of having none of them. */
  String selectorOf(Map<String, String> labels) {
    return keys.stream()
        .filter(labels::containsKey)
        .map(key -> key + "=" + labels.get(key))
        .findFirst()
        .orElseGet(() -> "!" + String.join(",!", keys));
  }

  /** Returns the heading of the column of names. */
  String title() {
    return text.substring(Math.max(text.indexOf(':'), text.lastIndexOf('/')) + 1)
        .toUpperCase(Locale.ROOT);
  }
}
