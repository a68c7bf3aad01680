package dev.plimsoll.core.internal.assembly;

import com.google.inject.AbstractModule;
import com.google.inject.Guice;
import com.google.inject.Provides;
import com.google.inject.ProvisionException;
import com.google.inject.spi.Message;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.Reports;
import dev.plimsoll.core.internal.branch.PrivateBranches;
import dev.plimsoll.core.internal.branch.Watches;
import dev.plimsoll.core.internal.feed.Feed;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.core.internal.report.BeneathOverlays;
import dev.plimsoll.core.internal.report.OtherStores;
import dev.plimsoll.core.internal.report.Questions;
import dev.plimsoll.core.internal.report.ReportService;
import dev.plimsoll.core.internal.report.ReportServices;
import dev.plimsoll.core.internal.settings.CheckedSettings;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.core.internal.settings.SettingLayers;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.resolver.ResolverContext;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells a strict injector how to build core's services from a blueprint. Building opens nothing.
 */
public final class CoreModule extends AbstractModule {
  private final Blueprint blueprint;
  private final Lifecycle lifecycle;

  private CoreModule(Blueprint blueprint, Lifecycle lifecycle) {
    this.blueprint = blueprint;
    this.lifecycle = lifecycle;
  }

  /**
   * Builds the services. The lifecycle takes whatever must be closed.
   *
   * @throws PlimsollException if the settings are wrong, or name no source that exists
   */
  public static Assembly assemble(Blueprint blueprint, Lifecycle lifecycle) {
    try {
      return Guice.createInjector(new CoreModule(blueprint, lifecycle)).getInstance(Assembly.class);
    } catch (ProvisionException e) {
      // The user is to see our own message, and not Guice's report around it.
      for (Message message : e.getErrorMessages()) {
        if (message.getCause() instanceof PlimsollException cause) {
          throw cause;
        }
      }
      throw e;
    }
  }

  @Override
  protected void configure() {
    binder().requireExplicitBindings();
    binder().requireAtInjectOnConstructors();
    binder().requireExactBindingAnnotations();
    binder().disableCircularProxies();
    bind(Blueprint.class).toInstance(blueprint);
    bind(Plugins.class).toInstance(blueprint.plugins());
    bind(Clock.class).toInstance(blueprint.clock());
    bind(Lifecycle.class).toInstance(lifecycle);
    bind(StorageService.class);
    bind(ListerService.class);
    bind(ResolverContext.class).to(ResolverChain.class);
    bind(Questions.class).to(ResolverChain.class);
    bind(PrivateBranches.class).to(ResolverChain.class);
    bind(ResolverChain.class);
    bind(ReportServices.class);
    bind(Reports.class).to(ReportService.class);
    bind(Assembly.class);
  }

  @Provides
  @Singleton
  Settings settings(Plugins plugins) {
    return CheckedSettings.check(plugins.settings(), blueprint.settings());
  }

  @Provides
  @Singleton
  MetadataFeed feed(ResolverContext context, ListerService listers) {
    return lifecycle.own(new Feed(context, listers::declared));
  }

  @Provides
  @Singleton
  Watches watches(PrivateBranches branches, Settings settings) {
    return new Watches(branches, settings.get(CoreSettings.WATCH_RESYNC));
  }

  @Provides
  @Singleton
  BeneathOverlays beneathOverlays(
      Plugins plugins, Settings settings, ListerService listers, StorageService storage) {
    return new BeneathOverlays(
        listers
            .withoutOverlays()
            .map(
                base ->
                    new ResolverChain(
                        plugins, settings, base, storage, blueprint.clock(), lifecycle)));
  }

  /**
   * Another store is a second assembly of the same plugins, which reads once and has no listers.
   */
  @Provides
  OtherStores otherStores() {
    return (settings, owner) -> {
      SettingLayers layers =
          blueprint
              .settings()
              .with(
                  Map.of(
                      CoreSettings.LISTER_PROVIDER.name(),
                      CoreSettings.NO_PROVIDER,
                      Settings.FOLLOW.name(),
                      "false"))
              .with(settings);
      Assembly other =
          assemble(
              new Blueprint(blueprint.plugins(), layers, Optional.empty(), blueprint.clock()),
              owner);
      other.start(List.of(), true);
      return other.storage().reader();
    };
  }
}
