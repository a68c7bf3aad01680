package dev.plimsoll.core.internal.assembly;

import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.plimsoll.core.Storage;
import dev.plimsoll.core.internal.ledger.SizeLedger;
import dev.plimsoll.core.internal.lifecycle.Lifecycle;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Connects whoever reports on storage to a ledger. */
@Singleton
public final class StorageService {
  /** Stands for the source where the host reports by itself, or where a plugin could not start. */
  private static final StorageSource NO_SOURCE = sink -> {};

  private final Choice<StorageSource> choice;
  private final Clock clock;
  private final Optional<KeyLayout> hostLayout;
  private final Settings settings;
  private final Lifecycle lifecycle;
  private volatile @Nullable SizeLedger ledger;

  @Inject
  StorageService(Blueprint blueprint, Settings settings, Lifecycle lifecycle) {
    hostLayout = blueprint.hostLayout();
    clock = blueprint.clock();
    choice = choose(blueprint.plugins(), settings, hostLayout.isPresent());
    this.settings = settings;
    this.lifecycle = lifecycle;
  }

  private static Choice<StorageSource> choose(
      Plugins plugins, Settings settings, boolean hostFeeds) {
    if (hostFeeds && settings.find(CoreSettings.STORAGE_PROVIDER).isPresent()) {
      throw Choice.refuse(
          CoreSettings.STORAGE_PROVIDER, "cannot be set, because this host feeds storage itself");
    }
    return hostFeeds
        ? Choice.none("the host feeds storage")
        : Choice.make(
            settings,
            CoreSettings.STORAGE_PROVIDER,
            plugins.storageStats().stream()
                .map(
                    provider ->
                        new Choice.Offer<>(provider.name(), provider.priority(), provider::source))
                .toList(),
            "etcd",
            "plimsoll-plugins-etcd");
  }

  Choice<StorageSource> choice() {
    return choice;
  }

  void start(boolean wait) {
    hostLayout.ifPresent(layout -> open("host", layout, NO_SOURCE).caughtUp(0));
    choice.chosen().ifPresent(chosen -> start(chosen.name(), chosen.source(), wait));
  }

  private void start(String name, StorageSource source, boolean wait) {
    try {
      SizeLedger sink = open(name, source.layout(), source);
      lifecycle.own(source).start(sink);
    } catch (PlimsollException e) {
      if (wait || e.code() != PLUGIN_FAILED) {
        throw e;
      }
      // A host that does not wait for storage may have other work, which can go on.
      requireNonNullElseGet(ledger, () -> open(name, KeyLayout.byFirstSegment(), NO_SOURCE))
          .failed(e);
    }
    if (wait && !reader().awaitPicture(settings.get(CoreSettings.STORAGE_SYNC_TIMEOUT))) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          name + " was not read within " + CoreSettings.STORAGE_SYNC_TIMEOUT);
    }
  }

  private SizeLedger open(String name, KeyLayout layout, StorageSource source) {
    SizeLedger opened =
        lifecycle.own(
            new SizeLedger(name, layout, source, settings.get(CoreSettings.KEY_INTERVAL), clock));
    ledger = opened;
    return opened;
  }

  public Storage reader() {
    return Optional.ofNullable(ledger).orElseThrow(choice::missing).reader();
  }

  public StorageSink hostFeed() {
    if (hostLayout.isEmpty()) {
      throw new IllegalStateException("call feedStorage(layout) on the builder to feed storage");
    }
    return requireNonNull(ledger);
  }
}
