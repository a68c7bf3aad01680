package dev.plimsoll.etcd;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.live.LiveSource;
import dev.plimsoll.etcd.internal.snapshot.SnapshotSource;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.util.List;

/** Storage statistics from a live etcd ({@code etcd}) or from its file ({@code etcd-snapshot}). */
public final class EtcdPlugin implements Plugin {
  /** Creates the plugin, which opens nothing. */
  public EtcdPlugin() {}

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
        StorageStatsProvider.of(
            "etcd",
            settings ->
                settings.find(EtcdSettings.ENDPOINTS).map(given -> LiveSource.of(settings))),
        StorageStatsProvider.of(
            "etcd-snapshot",
            10,
            settings ->
                settings
                    .find(EtcdSettings.SNAPSHOT)
                    .map(file -> new SnapshotSource(file, settings))));
  }
}
