package dev.plimsoll.core.internal.assembly;

import com.google.inject.Guice;
import com.google.inject.Stage;
import com.google.inject.TypeLiteral;
import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.internal.feed.Feed;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.StorageSource;
import jakarta.inject.Inject;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Core's services, wired by a strict injector. Wiring opens nothing; starting does. */
public final class Assembly implements AutoCloseable {
  private final Plugins plugins;
  private final StorageService storage;
  private final ResolverChain resolvers;
  private final Lifecycle lifecycle;
  private final Feed feed;

  @Inject
  Assembly(Plugins plugins, StorageService storage, ResolverChain resolvers, Lifecycle lifecycle) {
    this.plugins = plugins;
    this.storage = storage;
    this.resolvers = resolvers;
    this.lifecycle = lifecycle;
    feed = lifecycle.own(new Feed(resolvers));
  }

  /** Chooses the sources and wires the services. */
  public static Assembly wire(
      Plugins plugins, Settings settings, Optional<KeyLayout> hostLayout, Lifecycle lifecycle) {
    // Chosen out here, where a refusal is not wrapped in Guice's report.
    Choice<StorageSource> storage =
        StorageService.choose(plugins, settings, hostLayout.isPresent());
    Choice<ListerSource> listers = ListerService.choose(plugins, settings);
    return Guice.createInjector(
            Stage.PRODUCTION,
            binder -> {
              binder.requireExplicitBindings();
              binder.requireAtInjectOnConstructors();
              binder.requireExactBindingAnnotations();
              binder.disableCircularProxies();
              binder.bind(Lifecycle.class).toInstance(lifecycle);
              binder.bind(Plugins.class).toInstance(plugins);
              binder.bind(Settings.class).toInstance(settings);
              binder.bind(new TypeLiteral<Choice<StorageSource>>() {}).toInstance(storage);
              binder.bind(new TypeLiteral<Choice<ListerSource>>() {}).toInstance(listers);
              binder.bind(new TypeLiteral<Optional<KeyLayout>>() {}).toInstance(hostLayout);
              List.of(
                      StorageService.class,
                      ListerService.class,
                      ResolverChain.class,
                      Assembly.class)
                  .forEach(binder::bind);
            })
        .getInstance(Assembly.class);
  }

  /** Makes the resolvers of the questions, and starts reading storage. */
  public void start(Collection<Class<?>> questions, boolean wait) {
    questions.forEach(resolvers::prepare);
    storage.start(wait);
  }

  public List<LoadedPlugin> plugins() {
    return plugins.all();
  }

  public MetadataFeed feed() {
    return feed;
  }

  public StorageService storage() {
    return storage;
  }

  public ResolverContext resolvers() {
    return resolvers;
  }

  @Override
  public void close() {
    lifecycle.close();
  }
}
