package dev.plimsoll.core.internal.assembly;

import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.Reports;
import dev.plimsoll.core.internal.branch.GivenResolvers;
import dev.plimsoll.core.internal.branch.Watches;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.Resolvers;
import jakarta.inject.Inject;
import java.util.Collection;
import java.util.List;

/** Core's services, as the injector built them. Nothing is opened until it is started. */
public final class Assembly implements AutoCloseable {
  private final Plugins plugins;
  private final StorageService storage;
  private final ResolverChain resolvers;
  private final MetadataFeed feed;
  private final Reports reports;
  private final Watches watches;
  private final Lifecycle lifecycle;

  @Inject
  Assembly(
      Plugins plugins,
      StorageService storage,
      ResolverChain resolvers,
      MetadataFeed feed,
      Reports reports,
      Watches watches,
      Lifecycle lifecycle) {
    this.plugins = plugins;
    this.storage = storage;
    this.resolvers = resolvers;
    this.feed = feed;
    this.reports = reports;
    this.watches = watches;
    this.lifecycle = lifecycle;
  }

  /** Makes the resolvers of the questions, and starts reading storage. */
  public void start(Collection<Class<?>> questions, boolean wait) {
    questions.forEach(resolvers::prepare);
    storage.start(wait);
  }

  public List<LoadedPlugin> plugins() {
    return List.copyOf(plugins.all());
  }

  public MetadataFeed feed() {
    return feed;
  }

  public Reports reports() {
    return reports;
  }

  public StorageService storage() {
    return storage;
  }

  public ResolverContext resolvers() {
    return resolvers;
  }

  public Resolvers given(List<GivenObject> objects) {
    return new GivenResolvers(resolvers, resolvers, objects);
  }

  public Watches watches() {
    return watches;
  }

  /** The watches go first, or their callbacks would hear of each source's end. */
  @Override
  public void close() {
    watches.close();
    lifecycle.close();
  }
}
