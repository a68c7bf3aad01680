package dev.plimsoll.spi;

import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.util.List;

/**
 * A named bundle of providers. A host finds it through {@link java.util.ServiceLoader} or is handed
 * it. Creating a plugin and calling its methods must open nothing.
 *
 * <p>Whenever core calls a plugin, or anything that it provides, the thread's context class loader
 * is the plugin's own.
 */
public interface Plugin {
  /**
   * Returns a short name that no other plugin in the host has, such as {@code etcd}: up to 63
   * letters, digits, dots, dashes and underscores.
   */
  String name();

  /** Returns every setting that this plugin reads. A host refuses those that nobody declares. */
  default List<Setting<?>> settings() {
    return List.of();
  }

  /** Returns the providers that can say what a key-value store holds. */
  default List<StorageStatsProvider> storageStats() {
    return List.of();
  }

  /** Returns the providers that can supply a cluster's objects. */
  default List<ListerProvider> listers() {
    return List.of();
  }

  /** Returns the providers that can answer questions. */
  default List<ResolverProvider<?, ?>> resolvers() {
    return List.of();
  }

  /** Returns the reports that it adds. Each becomes a command, a route, gauges and a table. */
  default List<Report> reports() {
    return List.of();
  }

  /** Returns the views that it adds to the page. A report that has none is shown as its table. */
  default List<PageView> views() {
    return List.of();
  }

  /**
   * Returns other plugins that come with this one. A host that has one of the same class already
   * keeps its own.
   */
  default List<Plugin> includes() {
    return List.of();
  }
}
