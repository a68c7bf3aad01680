package dev.plimsoll.core.internal.assembly;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Stage;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.KeyLayout;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;

/** Core's services, wired by a strict injector. Wiring opens nothing; starting does. */
public final class Assembly implements AutoCloseable {
  private final Plugins plugins;
  private final StorageService storage;
  private final Lifecycle lifecycle;

  @Inject
  Assembly(Plugins plugins, StorageService storage, Lifecycle lifecycle) {
    this.plugins = plugins;
    this.storage = storage;
    this.lifecycle = lifecycle;
  }

  /** Wires and starts everything, or else closes what it had opened. */
  public static Assembly start(
      Plugins plugins, Settings settings, Optional<KeyLayout> hostLayout, boolean wait) {
    StorageChoice choice = StorageChoice.make(plugins, settings, hostLayout);
    Injector injector =
        Guice.createInjector(
            Stage.PRODUCTION,
            binder -> {
              binder.requireExplicitBindings();
              binder.requireAtInjectOnConstructors();
              binder.requireExactBindingAnnotations();
              binder.disableCircularProxies();
              binder.bind(Plugins.class).toInstance(plugins);
              binder.bind(Settings.class).toInstance(settings);
              binder.bind(StorageChoice.class).toInstance(choice);
              binder.bind(Lifecycle.class);
              binder.bind(StorageService.class);
              binder.bind(Assembly.class);
            });
    Assembly assembly = injector.getInstance(Assembly.class);
    try {
      assembly.storage.start(wait);
      return assembly;
    } catch (RuntimeException | Error e) {
      assembly.close();
      throw e;
    }
  }

  public List<Plugin> plugins() {
    return plugins.all();
  }

  public StorageService storage() {
    return storage;
  }

  @Override
  public void close() {
    lifecycle.close();
  }
}
