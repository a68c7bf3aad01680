package dev.plimsoll.etcd;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.live.JetcdConnection;
import dev.plimsoll.etcd.internal.live.LiveSource;
import dev.plimsoll.etcd.internal.snapshot.SnapshotSource;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import io.etcd.jetcd.Client;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Storage statistics from a live etcd ({@code etcd}) or from its file ({@code etcd-snapshot}). */
public final class EtcdPlugin implements Plugin {
  private final Function<Settings, Optional<StorageSource>> liveSource;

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
        StorageStatsProvider.of("etcd", liveSource),
        StorageStatsProvider.of(
            "etcd-snapshot",
            10,
            settings ->
                settings
                    .find(EtcdSettings.SNAPSHOT)
                    .map(file -> new SnapshotSource(file, settings))));
  }
}
