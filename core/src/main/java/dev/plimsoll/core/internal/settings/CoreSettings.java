package dev.plimsoll.core.internal.settings;

import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import java.time.Duration;
import java.util.List;

/** The settings that belong to no plugin. */
public final class CoreSettings {
  public static final String NO_PROVIDER = "none";

  /** As a lister provider: the objects of the storage source, if it can list them. */
  public static final String AS_STORAGE = "as-storage";

  public static final Setting<String> STORAGE_PROVIDER =
      Setting.text(
          "storage.provider",
          "Which provider reports on storage, or none; by default the one that is configured");
  public static final Setting<Duration> KEY_INTERVAL =
      Setting.duration("storage.key-interval", "How often key sources are asked for their keys")
          .withDefault("1m");
  public static final Setting<Duration> STORAGE_SYNC_TIMEOUT =
      Setting.duration(
              "storage.sync-timeout", "How long starting waits for the first read of storage")
          .withDefault("30m");

  public static final Setting<String> LISTER_PROVIDER =
      Setting.text(
          "lister.provider",
          "Which provider supplies objects, or none, or as-storage; by default the one that is"
              + " configured");
  public static final Setting<Duration> LISTER_SYNC_TIMEOUT =
      Setting.duration("lister.sync-timeout", "How long a read waits for the first list of a type")
          .withDefault("5m");

  public static final Setting<Integer> MOST_SUBSCRIBERS =
      Setting.count("feed.max-subscribers", "How many may subscribe to the metadata feed at once")
          .withDefault("20000");

  public static final Setting<Duration> WATCH_RESYNC =
      Setting.duration(
              "watch.resync",
              "How often a watched question is asked again though no object changed")
          .withDefault("30s");

  public static final List<Setting<?>> ALL =
      List.of(
          Settings.FOLLOW,
          Settings.REQUEST_TIMEOUT,
          STORAGE_PROVIDER,
          KEY_INTERVAL,
          STORAGE_SYNC_TIMEOUT,
          LISTER_PROVIDER,
          LISTER_SYNC_TIMEOUT,
          MOST_SUBSCRIBERS,
          WATCH_RESYNC);

  private CoreSettings() {}
}
