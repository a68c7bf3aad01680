package dev.plimsoll.core.internal.settings;

import dev.plimsoll.spi.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where the text of a setting comes from, the strongest layer first.
 *
 * @param unset the settings that the environment and the defaults may not speak for
 */
public record SettingLayers(
    Map<String, String> explicit,
    Map<String, String> environment,
    Map<String, String> defaults,
    Set<String> unset) {
  /** A value's text, and how to name where it came from. */
  record Given(String origin, String text) {}

  public SettingLayers {
    explicit = new LinkedHashMap<>(explicit);
    environment = Map.copyOf(environment);
    defaults = new LinkedHashMap<>(defaults);
    unset = Set.copyOf(unset);
  }

  /** Returns a copy in which these settings beat all others. */
  public SettingLayers with(Map<String, String> more) {
    Map<String, String> all = new LinkedHashMap<>(explicit);
    all.putAll(more);
    return new SettingLayers(all, environment, defaults, unset);
  }

  /** Returns every name that was set, whether or not a plugin declares it. */
  List<String> names() {
    return Stream.concat(explicit.keySet().stream(), defaults.keySet().stream())
        .distinct()
        .toList();
  }

  Optional<Given> find(Setting<?> setting) {
    List<Given> strongestFirst = new ArrayList<>(in(explicit, setting));
    if (!unset.contains(setting.name())) {
      inEnvironment(setting).ifPresent(strongestFirst::add);
      strongestFirst.addAll(in(defaults, setting));
    }
    if (strongestFirst.isEmpty()) {
      return setting
          .defaultText()
          .or(() -> Optional.of("\n").filter(noEntries -> setting.isMap()))
          .map(text -> new Given(setting.name(), text));
    }
    return Optional.of(setting.isMap() ? merge(setting, strongestFirst) : strongestFirst.get(0));
  }

  /** The entries of a map add up, one to a line, and the strongest comes last so that it wins. */
  private static Given merge(Setting<?> setting, List<Given> strongestFirst) {
    StringBuilder lines = new StringBuilder();
    for (Given given : strongestFirst) {
      lines.insert(
          0, given.text.contains("\n") ? given.text + "\n" : given.text.replace(',', '\n') + "\n");
    }
    return new Given(setting.name(), lines.toString());
  }

  private static List<Given> in(Map<String, String> layer, Setting<?> setting) {
    List<Given> found = new ArrayList<>();
    layer.forEach(
        (name, text) -> {
          if (name.equals(setting.name())) {
            found.add(new Given(name, text));
          } else if (isEntry(name, setting)) {
            found.add(
                0,
                new Given(name, name.substring(setting.name().length() + 1) + "=" + text + "\n"));
          }
        });
    return found;
  }

  static boolean isEntry(String name, Setting<?> setting) {
    return setting.isMap() && name.startsWith(setting.name() + ".");
  }

  /** An empty variable counts as unset, since that is how shells are told to drop one. */
  private Optional<Given> inEnvironment(Setting<?> setting) {
    for (String variable : setting.variables()) {
      String text = environment.getOrDefault(variable, "");
      if (!text.isEmpty()) {
        return Optional.of(new Given(setting + " (from " + variable + ")", text));
      }
    }
    return Optional.empty();
  }
}
