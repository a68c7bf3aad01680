package dev.plimsoll.core.internal.loading;

import dev.plimsoll.core.internal.guard.GuardedPlugin;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.settings.CheckedSettings;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The plugins of one host: sorted by name, free of conflicts, and each behind its guard. */
public final class Plugins {
  private final List<GuardedPlugin> plugins;

  private Plugins(List<GuardedPlugin> plugins) {
    this.plugins = plugins;
  }

  /**
   * Returns the given plugins together with those that the loaders and directories offer.
   *
   * @param lifecycle takes the class loaders that are opened, even if loading fails
   * @throws PlimsollException naming every plugin that cannot be used
   */
  public static Plugins load(
      List<Plugin> given,
      List<GuardedPlugin> loaded,
      Collection<ClassLoader> loaders,
      Collection<Path> directories,
      Lifecycle lifecycle) {
    PluginSearch search = new PluginSearch(lifecycle);
    given.forEach(search::add);
    loaded.forEach(search::keep);
    loaders.forEach(search::addFrom);
    directories.forEach(search::addFrom);
    return new Plugins(search.finish());
  }

  public List<GuardedPlugin> all() {
    return plugins;
  }

  /** Returns core's settings, then each plugin's. */
  public List<CheckedSettings.Declared> settings() {
    List<CheckedSettings.Declared> all = new ArrayList<>();
    for (Setting<?> setting : CoreSettings.ALL) {
      all.add(new CheckedSettings.Declared(setting, CheckedSettings::refusal));
    }
    for (GuardedPlugin plugin : plugins) {
      plugin
          .settings()
          .forEach(setting -> all.add(new CheckedSettings.Declared(setting, plugin::refusal)));
    }
    return all;
  }

  public List<StorageStatsProvider> storageStats() {
    return gather(GuardedPlugin::storageStats);
  }

  public List<ListerProvider> listers() {
    return gather(GuardedPlugin::listers);
  }

  public List<ResolverProvider<?, ?>> resolvers() {
    return gather(GuardedPlugin::resolvers);
  }

  private <P> List<P> gather(Function<GuardedPlugin, List<P>> providers) {
    return plugins.stream().map(providers).flatMap(List::stream).toList();
  }
}
