package dev.plimsoll.core.internal.assembly;

import static java.util.Comparator.comparingInt;

import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.core.internal.objects.ObjectStore;
import dev.plimsoll.core.internal.objects.StackedListers;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Listers;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Gives the chosen lister source an object store, and stacks each configured overlay's on top. */
@Singleton
final class ListerService {
  private final Settings settings;
  private final Lifecycle lifecycle;
  private final Choice<ListerSource> choice;
  private final Optional<Listers> listers;

  @Inject
  ListerService(Plugins plugins, Settings settings, Lifecycle lifecycle) {
    this.settings = settings;
    this.lifecycle = lifecycle;
    choice =
        Choice.make(
            settings,
            CoreSettings.LISTER_PROVIDER,
            plugins.listers().stream()
                .filter(provider -> !provider.isOverlay())
                .map(
                    provider ->
                        new Choice.Offer<>(provider.name(), provider.priority(), provider::source))
                .toList(),
            "kubernetes",
            "plimsoll-plugins-k8s");
    listers = choice.chosen().map(chosen -> withOverlays(chosen.name(), chosen.source(), plugins));
  }

  private Listers withOverlays(String name, ListerSource base, Plugins plugins) {
    List<ListerProvider> lowestFirst =
        plugins.listers().stream()
            .filter(ListerProvider::isOverlay)
            .sorted(comparingInt(ListerProvider::priority))
            .toList();
    Listers stack = store(name, base);
    for (ListerProvider overlay : lowestFirst) {
      Optional<ListerSource> source = overlay.source(settings);
      if (source.isPresent()) {
        stack = new StackedListers(store(overlay.name(), source.get()), stack);
        source.get().layOver(base);
      }
    }
    return stack;
  }

  private Listers store(String name, ListerSource source) {
    return lifecycle.own(
        new ObjectStore(
            name, lifecycle.own(source), settings.get(CoreSettings.LISTER_SYNC_TIMEOUT)));
  }

  boolean isConfigured() {
    return listers.isPresent();
  }

  Listers listers() {
    return listers.orElseThrow(choice::missing);
  }
}
