package dev.plimsoll.core.internal.assembly;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.Storage;
import dev.plimsoll.core.internal.assembly.Plugins.Provided;
import dev.plimsoll.core.internal.ledger.Advisor;
import dev.plimsoll.core.internal.ledger.SizeLedger;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Connects whoever reports on storage to a ledger. */
@Singleton
public final class StorageService {
  private final StorageChoice choice;
  private final Settings settings;
  private final Lifecycle lifecycle;
  private final @Nullable SizeLedger ledger;

  @Inject
  StorageService(StorageChoice choice, Settings settings, Lifecycle lifecycle) {
    this.choice = choice;
    this.settings = settings;
    this.lifecycle = lifecycle;
    Duration keyInterval = settings.get(CoreSettings.KEY_INTERVAL);
    if (choice instanceof StorageChoice.FromPlugin plugin) {
      Provided<StorageSource> source = plugin.source();
      ledger =
          lifecycle.own(
              new SizeLedger(
                  source.name(),
                  plugin.layout(),
                  keyInterval,
                  (revision, totals, facts) ->
                      source.call("give advice", s -> s.advise(revision, totals, facts))));
    } else if (choice instanceof StorageChoice.Host host) {
      ledger = lifecycle.own(new SizeLedger("host", host.layout(), keyInterval, Advisor.NONE));
    } else {
      ledger = null;
    }
  }

  void start(boolean wait) {
    if (choice instanceof StorageChoice.Host) {
      ledger().caughtUp(0);
    } else if (choice instanceof StorageChoice.FromPlugin plugin) {
      plugin
          .source()
          .call(
              "start",
              source -> {
                lifecycle.own(source).start(ledger());
                return source;
              });
      if (wait && !reader().awaitPicture(settings.get(CoreSettings.STORAGE_SYNC_TIMEOUT))) {
        throw new PlimsollException(
            PlimsollException.Code.UNAVAILABLE,
            plugin.source().name() + " was not read within " + CoreSettings.STORAGE_SYNC_TIMEOUT);
      }
    }
  }

  public Storage reader() {
    return ledger().reader();
  }

  public StorageSink hostFeed() {
    if (!(choice instanceof StorageChoice.Host)) {
      throw new IllegalStateException("call feedStorage(layout) on the builder to feed storage");
    }
    return ledger();
  }

  private SizeLedger ledger() {
    if (choice instanceof StorageChoice.Nobody nobody) {
      throw new PlimsollException(INVALID_SETTINGS, nobody.why());
    }
    return requireNonNull(ledger);
  }
}
