package dev.plimsoll.core;

import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import java.util.List;

/**
 * Plugins that have been loaded but not started. It is for a host that must know what they declare
 * before it knows its settings, as a command line does.
 */
public final class PluginCatalog implements AutoCloseable {
  private final Plugins plugins;
  private final Lifecycle classLoaders;

  PluginCatalog(Plugins plugins, Lifecycle classLoaders) {
    this.plugins = plugins;
    this.classLoaders = classLoaders;
  }

  /** Returns the plugins, sorted by name. */
  public List<LoadedPlugin> plugins() {
    return List.copyOf(plugins.all());
  }

  /** Returns a builder that has these plugins, and no settings. */
  public Plimsoll.Builder builder() {
    return new Plimsoll.Builder(plugins.all());
  }

  /** Closes the plugins' jars. Whatever was started from this catalog must have been closed. */
  @Override
  public void close() {
    classLoaders.close();
  }
}
