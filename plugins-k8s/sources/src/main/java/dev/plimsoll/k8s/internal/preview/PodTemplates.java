package dev.plimsoll.k8s.internal.preview;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a manifest's pod template with the one that the server has, in which it has filled
 * defaults.
 */
final class PodTemplates {
  /**
   * The server gives these no default, so if only the live template has one, it is being removed.
   */
  private static final Set<String> UNDEFAULTED =
      Set.of(
          "labels",
          "resources",
          "requests",
          "limits",
          "initContainers",
          "nodeSelector",
          "affinity",
          "tolerations",
          "topologySpreadConstraints",
          "priorityClassName",
          "volumes",
          "runtimeClassName",
          "nodeName",
          "env",
          "envFrom",
          "args",
          "command",
          "ports",
          "volumeMounts");

  /** The server spells the quantities under these its own way. All other text stays as it is. */
  private static final Set<String> AMOUNTS =
      Set.of("requests", "limits", "overhead", "sizeLimit", "divisor");

  private PodTemplates() {}

  /** Returns whether applying the manifest's template would leave the live one as it is. */
  static boolean isUnchanged(Value wanted, Value live) {
    return isSame(wanted.json().orElse(null), live.json().orElse(null), false, "");
  }

  /**
   * Compares two parts.
   *
   * @param whole whether the live part may have nothing more, as within {@code resources}
   * @param within the name of the member that they are, or that of the amounts which they are among
   */
  private static boolean isSame(
      @Nullable Object wanted, @Nullable Object live, boolean whole, String within) {
    if (isEmpty(wanted) || isEmpty(live)) {
      return isEmpty(wanted) && (isEmpty(live) || !whole);
    }
    if (wanted instanceof Map<?, ?> members && live instanceof Map<?, ?> others) {
      return Stream.concat(members.keySet().stream(), others.keySet().stream())
          .allMatch(
              name ->
                  isSame(
                      members.get(name),
                      others.get(name),
                      UNDEFAULTED.contains(name) || whole,
                      AMOUNTS.contains(within) ? within : name.toString()));
    }
    if (wanted instanceof List<?> elements && live instanceof List<?> others) {
      return elements.size() == others.size()
          && IntStream.range(0, elements.size())
              .allMatch(i -> isSame(elements.get(i), others.get(i), false, within));
    }
    return AMOUNTS.contains(within)
        ? isSameAmount(String.valueOf(wanted), String.valueOf(live))
        : String.valueOf(wanted).equals(String.valueOf(live));
  }

  private static boolean isSameAmount(String wanted, String live) {
    try {
      return wanted.equals(live) || Quantity.parse(wanted).equals(Quantity.parse(live));
    } catch (IllegalArgumentException notAQuantity) {
      return false;
    }
  }

  /** The server leaves out an empty or false value, so to give one is to give nothing. */
  private static boolean isEmpty(@Nullable Object json) {
    return json == null
        || json.equals("")
        || json.equals(false)
        || (json instanceof List<?> list && list.isEmpty())
        || (json instanceof Map<?, ?> map && map.values().stream().allMatch(PodTemplates::isEmpty));
  }
}
