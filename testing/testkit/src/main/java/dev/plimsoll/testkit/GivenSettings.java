package dev.plimsoll.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Settings as a host would hand them to one plugin. Reading an undeclared one fails the test. */
final class GivenSettings implements Settings {
  private final Set<String> declared = new HashSet<>(Set.of(FOLLOW.name(), REQUEST_TIMEOUT.name()));
  private final Map<String, String> texts;

  GivenSettings(Plugin plugin, Map<String, String> given, boolean follow) {
    plugin.settings().forEach(setting -> declared.add(setting.name()));
    texts = new HashMap<>(given);
    texts.put(FOLLOW.name(), String.valueOf(follow));
    texts.keySet().forEach(this::requireDeclared);
  }

  @Override
  public <T> Optional<T> find(Setting<T> setting) {
    requireDeclared(setting.name());
    return Optional.ofNullable(texts.get(setting.name()))
        .or(setting::defaultText)
        .or(() -> Optional.of("").filter(noEntries -> setting.isMap()))
        .map(setting::parse);
  }

  /** Returns the sources that the providers make of these settings. */
  <P, S> List<S> sources(List<P> providers, BiFunction<P, Settings, Optional<S>> source) {
    return providers.stream().flatMap(provider -> source.apply(provider, this).stream()).toList();
  }

  /** Like {@link #sources}, where there must be just one. */
  <P, S> S source(List<P> providers, BiFunction<P, Settings, Optional<S>> source) {
    List<S> sources = sources(providers, source);
    assertEquals(1, sources.size(), "the number of sources that the settings describe");
    return sources.get(0);
  }

  private void requireDeclared(String name) {
    assertTrue(declared.contains(name), () -> name + " is not among the plugin's settings()");
  }
}
