package com.example.podlogs;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Reads the folder in which the kubelet keeps its pods' logs. It opens no log, only lists them. */
public final class PodLogsPlugin implements Plugin {
  static final Setting<Path> FOLDER =
      Setting.path("podlogs.folder", "The kubelet's folder of logs, such as /var/log/pods");
  static final Setting<Boolean> LIST_PODS =
      Setting.flag("podlogs.list-pods", "List pods from that folder, in place of a cluster");
  static final Setting<Duration> INTERVAL =
      Setting.duration("podlogs.interval", "How often to look again").withDefault("10s");

  /** ServiceLoader calls this. */
  public PodLogsPlugin() {}

  @Override
  public String name() {
    return "podlogs";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(FOLDER, LIST_PODS, INTERVAL);
  }

  @Override
  public List<StorageStatsProvider> storageStats() {
    return List.of(StorageStatsProvider.of("podlogs", LogSizes::of));
  }

  @Override
  public List<ListerProvider> listers() {
    return List.of(ListerProvider.of("podlogs", LoggedPods::of));
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(ResolverProvider.of(LogsByLabel.class, LogsByLabelResolver::new));
  }
}
