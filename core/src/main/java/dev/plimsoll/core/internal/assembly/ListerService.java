package dev.plimsoll.core.internal.assembly;

import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.core.internal.objects.ObjectStore;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Listers;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;

/** Connects the chosen lister source to an object store. */
@Singleton
final class ListerService {
  private final Choice<ListerSource> choice;
  private final Optional<ObjectStore> store;

  @Inject
  ListerService(Choice<ListerSource> choice, Settings settings, Lifecycle lifecycle) {
    Duration patience = settings.get(CoreSettings.LISTER_SYNC_TIMEOUT);
    this.choice = choice;
    store =
        choice
            .chosen()
            .map(
                chosen -> lifecycle.own(new ObjectStore(lifecycle.own(chosen.source()), patience)));
  }

  static Choice<ListerSource> choose(Plugins plugins, Settings settings) {
    return Choice.make(
        settings,
        CoreSettings.LISTER_PROVIDER,
        plugins.listers().stream()
            .map(provider -> new Choice.Offer<>(provider.name(), provider::source))
            .toList(),
        "plimsoll-plugins-k8s");
  }

  boolean isConfigured() {
    return store.isPresent();
  }

  Listers listers() {
    return store.orElseThrow(choice::missing);
  }
}
