package dev.plimsoll.storage.internal.usage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.StorageReader;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the stored resources that a user means by a name, spelled in any way that kubectl takes.
 */
public final class ResourceNames {
  private static final String DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io";

  private ResourceNames() {}

  /**
   * Only a name that matches nothing else is looked up among the custom resources' own short names.
   */
  public static Set<String> matching(String given, StorageReader storage) {
    Set<String> stored = storage.report().byResource().keySet();
    Set<String> found = matching(given, stored);
    return found.isEmpty() && stored.contains(DEFINITIONS)
        ? customCalled(given.toLowerCase(Locale.ROOT), storage)
        : found;
  }

  /** The name may be short or singular, and its group may be left out or cut short. */
  static Set<String> matching(String given, Set<String> stored) {
    String lower = given.toLowerCase(Locale.ROOT);
    if (stored.contains(given)) {
      return Set.of(given);
    }
    if (KubernetesLayout.shortNames().containsKey(lower)) {
      return Set.of(requireNonNull(KubernetesLayout.shortNames().get(lower)));
    }
    String name = lower.replaceFirst("\\..*", "");
    String group = lower.substring(name.length());
    Set<String> plurals =
        Stream.of(name, name + "s", name + "es", name.replaceFirst("y$", "ies"))
            .map(plural -> plural + group)
            .collect(toSet());
    Set<String> exact = Sets.intersection(plurals, stored);
    return !exact.isEmpty()
        ? Set.copyOf(exact)
        : stored.stream()
            .filter(
                resource -> plurals.stream().anyMatch(plural -> resource.startsWith(plural + ".")))
            .collect(toSet());
  }

  private static Set<String> customCalled(String name, StorageReader storage) {
    Set<String> found = new HashSet<>();
    try {
      storage.readValues(
          place -> place.resource().equals(DEFINITIONS),
          Projection.of("metadata.name", "spec.names"),
          definition -> {
            Value names = definition.object().at("spec.names");
            if (Stream.concat(
                    names.get("shortNames").elements().stream(), Stream.of(names.get("singular")))
                .anyMatch(alias -> alias.text().equals(name))) {
              found.add(definition.object().at("metadata.name").text());
            }
          });
    } catch (PlimsollException e) {
      // A source that knows only sizes has no short names to offer.
      if (e.code() != PlimsollException.Code.INVALID_INPUT) {
        throw e;
      }
    }
    return found;
  }
}
