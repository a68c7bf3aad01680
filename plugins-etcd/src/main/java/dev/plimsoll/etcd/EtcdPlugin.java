package dev.plimsoll.etcd;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.live.JetcdConnection;
import dev.plimsoll.etcd.internal.live.LiveSource;
import dev.plimsoll.etcd.internal.snapshot.Snapshot;
import dev.plimsoll.etcd.internal.snapshot.SnapshotListerSource;
import dev.plimsoll.etcd.internal.snapshot.SnapshotStorageSource;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import dev.plimsoll.toolkit.PerHost;
import io.etcd.jetcd.Client;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Storage statistics from a live etcd ({@code etcd}), and both storage statistics and listers from
 * a snapshot ({@code etcd-snapshot}).
 */
public final class EtcdPlugin implements Plugin {
  private static final String SNAPSHOT = "etcd-snapshot";

  /** A snapshot outranks a live etcd, whose address may only have come from the environment. */
  private static final int STORAGE_PRIORITY = 10;

  /** A host that has a snapshot beside an API server or files takes its objects from those. */
  private static final int LISTER_PRIORITY = -10;

  private final Function<Settings, Optional<StorageSource>> liveSource;

  private final PerHost<Snapshot> snapshots = new PerHost<>();

  /** Creates the plugin, which opens nothing. */
  public EtcdPlugin() {
    this(settings -> settings.find(EtcdSettings.ENDPOINTS).map(given -> LiveSource.of(settings)));
  }

  private EtcdPlugin(Function<Settings, Optional<StorageSource>> liveSource) {
    this.liveSource = liveSource;
  }

  /**
   * Returns a plugin that reads etcd through a host's client, and never closes it. The client must
   * have no namespace. The settings for endpoints, certificates and users are then not used, and
   * the quota is known only from {@code etcd.quota-bytes}.
   *
   * <p>This method alone needs {@code io.etcd:jetcd-core} on the class path.
   */
  public static EtcdPlugin withClient(Client client) {
    requireNonNull(client, "client");
    return new EtcdPlugin(settings -> Optional.of(JetcdConnection.source(client, settings)));
  }

  @Override
  public String name() {
    return "etcd";
  }

  @Override
  public List<Setting<?>> settings() {
    return EtcdSettings.ALL;
  }

  @Override
  public List<StorageStatsProvider> storageStats() {
    return List.of(
        StorageStatsProvider.of("etcd", this::live),
        StorageStatsProvider.of(
            SNAPSHOT,
            STORAGE_PRIORITY,
            settings -> snapshot(settings).map(file -> new SnapshotStorageSource(file, settings))));
  }

  @Override
  public List<ListerProvider> listers() {
    return List.of(
        ListerProvider.of(
            SNAPSHOT,
            LISTER_PRIORITY,
            settings -> snapshot(settings).map(file -> new SnapshotListerSource(file, settings))));
  }

  private Optional<StorageSource> live(Settings settings) {
    if (settings.find(EtcdSettings.REVISION).isPresent()
        && settings.find(EtcdSettings.SNAPSHOT).isEmpty()) {
      throw PlimsollException.invalidSettings(
          List.of(EtcdSettings.REVISION + ": applies only to " + EtcdSettings.SNAPSHOT));
    }
    return liveSource.apply(settings);
  }

  private Optional<Snapshot> snapshot(Settings settings) {
    return settings
        .find(EtcdSettings.SNAPSHOT)
        .map(path -> snapshots.of(settings, () -> new Snapshot(settings)));
  }
}
