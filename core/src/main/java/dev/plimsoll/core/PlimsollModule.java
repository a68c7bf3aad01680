package dev.plimsoll.core;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.resolver.Resolvers;
import jakarta.inject.Singleton;

/**
 * Binds {@link Plimsoll} and its services in a host's own injector. Plimsoll is a singleton, so it
 * starts when first injected or, in Guice's production stage, with the injector. Guice has no
 * lifecycle, so the host closes it.
 */
public final class PlimsollModule extends AbstractModule {
  private final Plimsoll.Builder builder;

  /** Creates a module that starts what the builder describes. */
  public PlimsollModule(Plimsoll.Builder builder) {
    this.builder = builder;
  }

  @Provides
  @Singleton
  Plimsoll plimsoll() {
    return builder.start();
  }

  @Provides
  Storage storage(Plimsoll plimsoll) {
    return plimsoll.storage();
  }

  @Provides
  Listers listers(Plimsoll plimsoll) {
    return plimsoll.listers();
  }

  @Provides
  Resolvers resolvers(Plimsoll plimsoll) {
    return plimsoll;
  }

  @Provides
  MetadataFeed feed(Plimsoll plimsoll) {
    return plimsoll.feed();
  }

  @Provides
  Reports reports(Plimsoll plimsoll) {
    return plimsoll.reports();
  }
}
