package dev.plimsoll.core.internal.assembly;

import static java.util.Comparator.comparing;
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
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives the chosen lister source an object store, and stacks each configured overlay's on top. */
@Singleton
final class ListerService {
  private final Settings settings;
  private final Lifecycle lifecycle;
  private final Choice<ListerSource> choice;
  private final Optional<ObjectStore> base;
  private final Optional<Listers> listers;

  @Inject
  ListerService(Plugins plugins, Settings settings, StorageService storage, Lifecycle lifecycle) {
    this.settings = settings;
    this.lifecycle = lifecycle;
    List<Choice.Offer<ListerSource>> offers =
        plugins.listers().stream()
            .filter(provider -> !provider.isOverlay())
            .map(
                provider ->
                    new Choice.Offer<>(provider.name(), provider.priority(), provider::source))
            .toList();
    choice =
        settings
                .find(CoreSettings.LISTER_PROVIDER)
                .filter(CoreSettings.AS_STORAGE::equals)
                .isPresent()
            ? Choice.objectsOf(storage.choice())
            : Choice.make(
                settings,
                CoreSettings.LISTER_PROVIDER,
                offers,
                "kubernetes",
                "plimsoll-plugins-k8s");
    base = choice.chosen().map(chosen -> store(chosen.name(), chosen.source()));
    listers = base.map(store -> withOverlays(store, plugins));
  }

  private ListerService(ListerService stacked, Listers other) {
    settings = stacked.settings;
    lifecycle = stacked.lifecycle;
    choice = stacked.choice;
    base = stacked.base;
    listers = Optional.of(other);
  }

  private Listers withOverlays(Listers base, Plugins plugins) {
    List<Map.Entry<String, ListerSource>> lowestFirst =
        plugins.listers().stream()
            .filter(ListerProvider::isOverlay)
            .sorted(comparingInt(ListerProvider::priority))
            .flatMap(
                overlay ->
                    overlay
                        .source(settings)
                        .map(source -> Map.entry(overlay.name(), source))
                        .stream())
            .sorted(comparing(overlay -> overlay.getValue().isForecast()))
            .toList();
    Listers stack = base;
    for (Map.Entry<String, ListerSource> overlay : lowestFirst) {
      ListerSource source = overlay.getValue();
      if (source.isForecast() && stack.equals(base)) {
        lifecycle.own(source);
        continue;
      }
      source.layOver(stack);
      stack =
          new StackedListers(
              store(overlay.getKey(), source),
              stack,
              source.isForecast() ? StackedListers.Layer.FORECAST : StackedListers.Layer.OVERLAY);
    }
    return stack;
  }

  private ObjectStore store(String name, ListerSource source) {
    return lifecycle.own(
        new ObjectStore(
            name,
            lifecycle.own(source),
            settings.get(CoreSettings.LISTER_SYNC_TIMEOUT),
            settings.get(Settings.FOLLOW)));
  }

  /** Returns the same cluster with nothing over it, if there is anything over it. */
  Optional<ListerService> withoutOverlays() {
    return listers
        .filter(StackedListers.class::isInstance)
        .map(stack -> new ListerService(this, base.orElseThrow()));
  }

  boolean hasForecast() {
    return listers.isPresent() && !listers.get().withoutForecasts().equals(listers.get());
  }

  /** Returns all that the listers of a type have declared so far. */
  Projection declared(ResourceKind kind) {
    return base.orElseThrow(choice::missing).declared(kind);
  }

  boolean isConfigured() {
    return listers.isPresent();
  }

  Listers listers() {
    return listers.orElseThrow(choice::missing);
  }
}
