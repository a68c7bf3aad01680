package dev.plimsoll.core.internal.loading;

import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.core.internal.guard.Guard;
import dev.plimsoll.core.internal.guard.GuardedPlugin;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.toolkit.Feature;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;

/** One search for plugins. It goes on past a bad one, so that all problems are told at once. */
final class PluginSearch {
  /** The command line and the API have these names for their own use. */
  private static final List<String> COMMANDS_OF_HOSTS =
      List.of(
          "ask",
          "completion",
          "demo",
          "help",
          "plugins",
          "reports",
          "run",
          "serve",
          "status",
          "version");

  private final Lifecycle lifecycle;
  private final Map<String, GuardedPlugin> byName = new TreeMap<>();
  private final Set<Class<?>> seenClasses = new HashSet<>();
  private final Deque<GuardedPlugin> unexpanded = new ArrayDeque<>();
  private final Set<Path> seenPaths = new HashSet<>();
  private final Map<String, String> claims = new HashMap<>();
  private final List<PlimsollException> problems = new ArrayList<>();

  /** Creates a search whose class loaders the lifecycle will close. */
  PluginSearch(Lifecycle lifecycle) {
    this.lifecycle = lifecycle;
  }

  /** Adds an instance, which takes the place of any that is found later of the same class. */
  void add(Plugin plugin) {
    seenClasses.add(plugin.getClass());
    add(plugin, Optional.empty());
  }

  /** Adds a plugin that an earlier search found, unless an instance has taken its place. */
  void keep(GuardedPlugin plugin) {
    if (seenClasses.add(plugin.type())) {
      register(plugin);
    }
  }

  void addFrom(ClassLoader loader) {
    attempt(() -> discover(loader, Optional.empty()));
  }

  void addFrom(Path directory) {
    attempt(() -> PluginDirectory.pluginsIn(directory).forEach(path -> attempt(() -> open(path))));
  }

  private void open(Path location) {
    if (seenPaths.add(PluginDirectory.identity(location))
        && discover(lifecycle.own(PluginClassLoader.open(location)), Optional.of(location)) == 0) {
      throw PluginDirectory.unusable(
          location,
          "names no plugin in META-INF/services/"
              + Plugin.class.getName()
              + "; if it is a plugin's library, put the two in a folder of their own",
          null);
    }
  }

  /** Returns how many it found. Loaders with a common parent each offer that parent's plugins. */
  private int discover(ClassLoader loader, Optional<Path> location) {
    List<Plugin> found =
        new Guard(location.map(Path::toString).orElse("on the class path"), loader)
            .call(
                "load",
                () ->
                    ServiceLoader.load(Plugin.class, loader).stream()
                        .filter(provider -> seenClasses.add(provider.type()))
                        .map(ServiceLoader.Provider::get)
                        .toList());
    found.forEach(plugin -> add(plugin, location));
    return found.size();
  }

  private void add(Plugin plugin, Optional<Path> location) {
    attempt(() -> register(read(plugin, location)));
  }

  private void register(GuardedPlugin plugin) {
    unexpanded.add(plugin);
    GuardedPlugin other = byName.putIfAbsent(plugin.name(), plugin);
    if (other != null) {
      refuse(
          "two plugins are named \"%s\": %s and %s; remove one"
              .formatted(other.name(), other.origin(), plugin.origin()));
    }
  }

  /** This comes last, so that an instance which the host gave replaces one that is included. */
  private void addIncluded() {
    while (!unexpanded.isEmpty()) {
      GuardedPlugin plugin = unexpanded.remove();
      for (Plugin included : plugin.includes()) {
        if (seenClasses.add(included.getClass())) {
          add(included, plugin.location());
        }
      }
    }
  }

  /** A store may come from any plugin, or be fed by the host, so no plugin can include these. */
  private void addFeaturesOfAnyStore() {
    for (Plugin feature : Feature.installed()) {
      if (feature.reports().stream().anyMatch(report -> report.reads(Report.Source.STORAGE))
          && seenClasses.add(feature.getClass())) {
        add(feature, Optional.empty());
      }
    }
  }

  /**
   * Adds the plugin's name to a failure that it threw on purpose. The guard's own already have it.
   */
  private static GuardedPlugin read(Plugin plugin, Optional<Path> location) {
    try {
      return new GuardedPlugin(plugin, location);
    } catch (PlimsollException e) {
      throw e.code() == PLUGIN_FAILED
          ? e
          : new PlimsollException(
              e.code(),
              "plugin " + plugin.getClass().getName() + " refused to load: " + e.getMessage(),
              e);
    }
  }

  /**
   * Returns the plugins, sorted by name.
   *
   * @throws PlimsollException if any could not be loaded, or two declare the same thing
   */
  List<GuardedPlugin> finish() {
    addIncluded();
    addFeaturesOfAnyStore();
    List<String> reserved = List.of(CoreSettings.NO_PROVIDER);
    claim("core", CoreSettings.ALL, reserved, reserved);
    byName.forEach(
        (name, plugin) ->
            claim(name, plugin.settings(), plugin.storageProviders(), plugin.listerProviders()));
    COMMANDS_OF_HOSTS.forEach(name -> claim("core", "report " + name));
    byName.values().forEach(this::claimReports);
    if (problems.isEmpty()) {
      return List.copyOf(byName.values());
    }
    String heading = problems.size() == 1 ? "" : problems.size() + " problems with plugins:\n  ";
    PlimsollException failure =
        new PlimsollException(
            PlimsollException.Code.INVALID_PLUGIN,
            problems.stream().map(Throwable::getMessage).collect(joining("\n  ", heading, "")),
            problems.get(0));
    problems.stream().skip(1).forEach(failure::addSuppressed);
    throw failure;
  }

  private void claim(
      String plugin, List<Setting<?>> settings, List<String> storage, List<String> listers) {
    settings.forEach(setting -> claim(plugin, "setting " + setting));
    storage.forEach(name -> claim(plugin, "storage provider " + name));
    listers.forEach(name -> claim(plugin, "lister provider " + name));
  }

  private void claimReports(GuardedPlugin plugin) {
    for (Report report : plugin.reports()) {
      claim(plugin.name(), "report " + report.name());
      report.gauges().forEach(gauge -> claim(plugin.name(), "gauge " + gauge.name()));
    }
  }

  private void claim(String plugin, String what) {
    String other = claims.putIfAbsent(what, plugin);
    if (plugin.equals(other)) {
      refuse("plugin " + plugin + " declares the " + what + " twice");
    } else if (other != null) {
      refuse("plugins " + other + " and " + plugin + " both declare the " + what);
    }
  }

  private void refuse(String problem) {
    problems.add(new PlimsollException(PlimsollException.Code.INVALID_PLUGIN, problem));
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (PlimsollException e) {
      problems.add(e);
    }
  }
}
