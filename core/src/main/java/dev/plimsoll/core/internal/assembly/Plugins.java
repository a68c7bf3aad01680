package dev.plimsoll.core.internal.assembly;

import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The plugins of one host, with their declarations read once and found free of conflicts. */
public final class Plugins {
  /** A provider, and the plugin to name when it misbehaves. */
  record Provided<T>(String plugin, String name, T provider) {
    <R> R call(String doing, Function<T, R> call) {
      return guard(plugin, doing, () -> call.apply(provider));
    }
  }

  private final Map<String, Plugin> byName = new TreeMap<>();
  private final Map<String, String> claims = new HashMap<>();
  private final List<Setting<?>> settings = new ArrayList<>(CoreSettings.ALL);
  private final List<Provided<StorageStatsProvider>> storageStats = new ArrayList<>();

  private final List<Provided<ListerProvider>> listers = new ArrayList<>();
  private final List<Provided<ResolverProvider<?, ?>>> resolvers = new ArrayList<>();

  private Plugins() {
    settings.forEach(setting -> claim("core", "setting " + setting));
  }

  /** Returns the given plugins together with those that the class loaders offer. */
  public static Plugins load(List<Plugin> given, Collection<ClassLoader> loaders) {
    Plugins plugins = new Plugins();
    given.forEach(plugins::add);
    discover(loaders).forEach(plugins::add);
    plugins.byName.forEach(plugins::readDeclarations);
    plugins.storageStats.forEach(p -> plugins.claim(p.plugin, "storage provider " + p.name));
    plugins.listers.forEach(p -> plugins.claim(p.plugin, "lister provider " + p.name));
    return plugins;
  }

  private static List<Plugin> discover(Collection<ClassLoader> loaders) {
    // Loaders with a common parent each offer that parent's plugins.
    Set<Class<?>> seen = new HashSet<>();
    try {
      return loaders.stream()
          .flatMap(loader -> ServiceLoader.load(Plugin.class, loader).stream())
          .filter(provider -> seen.add(provider.type()))
          .map(ServiceLoader.Provider::get)
          .toList();
    } catch (ServiceConfigurationError | LinkageError e) {
      String cause = e.getCause() == null ? "" : ": " + e.getCause();
      throw new PlimsollException(
          PLUGIN_FAILED, "a plugin failed to load: " + e.getMessage() + cause, e);
    }
  }

  private void add(Plugin plugin) {
    String type = plugin.getClass().getName();
    String name = guard(type, "give its name", plugin::name);
    Plugin other = byName.putIfAbsent(name, plugin);
    if (other != null) {
      throw new PlimsollException(
          PLUGIN_FAILED,
          "two plugins are named \"%s\": %s and %s; remove one"
              .formatted(name, other.getClass().getName(), type));
    }
  }

  private void readDeclarations(String name, Plugin plugin) {
    for (Setting<?> setting :
        guard(name, "list its settings", () -> List.copyOf(plugin.settings()))) {
      claim(name, "setting " + setting);
      settings.add(setting);
    }
    storageStats.addAll(provided(name, plugin::storageStats, StorageStatsProvider::name));
    listers.addAll(provided(name, plugin::listers, ListerProvider::name));
    resolvers.addAll(provided(name, plugin::resolvers, provider -> provider.question().getName()));
  }

  private static <T> List<Provided<T>> provided(
      String plugin, Supplier<List<T>> providers, Function<T, String> name) {
    return guard(
        plugin,
        "list its providers",
        () ->
            providers.get().stream()
                .map(provider -> new Provided<>(plugin, name.apply(provider), provider))
                .toList());
  }

  private void claim(String plugin, String what) {
    String other = claims.putIfAbsent(what, plugin);
    if (other != null) {
      throw new PlimsollException(
          PLUGIN_FAILED, "plugins " + other + " and " + plugin + " both declare the " + what);
    }
  }

  /** Runs a plugin's code, and names the plugin in whatever it did not mean to throw. */
  static <R> R guard(String plugin, String doing, Supplier<R> call) {
    try {
      return requireNonNull(call.get(), "it returned null");
    } catch (PlimsollException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      throw new PlimsollException(
          PLUGIN_FAILED, "plugin " + plugin + " failed to " + doing + ": " + e, e);
    }
  }

  /** Returns core's settings, then each plugin's. */
  public List<Setting<?>> settings() {
    return List.copyOf(settings);
  }

  List<Provided<ListerProvider>> listers() {
    return List.copyOf(listers);
  }

  List<Provided<ResolverProvider<?, ?>>> resolvers() {
    return List.copyOf(resolvers);
  }

  List<Plugin> all() {
    return List.copyOf(byName.values());
  }

  List<Provided<StorageStatsProvider>> storageStats() {
    return List.copyOf(storageStats);
  }
}
