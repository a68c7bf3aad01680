package com.example.podlogs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import java.util.List;
import java.util.Optional;

/** The folder as a store: each file is a key, and a container's name is its resource. */
final class LogSizes implements StorageSource {
  private final Poller poller;
  private long revision;

  private LogSizes(Settings settings) {
    poller = new Poller(settings);
  }

  static Optional<StorageSource> of(Settings settings) {
    return settings.find(PodLogsPlugin.FOLDER).map(folder -> new LogSizes(settings));
  }

  @Override
  public KeyLayout layout() {
    return key ->
        Author.of(new String(key, UTF_8))
            .map(author -> KeyPlace.of(author.container(), author.namespace()))
            .orElse(KeyPlace.OTHER);
  }

  @Override
  public void start(StorageSink sink) {
    poller.poll(files -> report(files, sink.reload()), sink::failed);
  }

  /** Files have no revisions, so each look counts as one. */
  private void report(List<LogFile> files, Reload reload) {
    revision++;
    files.forEach(file -> reload.put(file.key().getBytes(UTF_8), file.bytes(), revision));
    reload.commit(revision);
  }

  @Override
  public void close() {
    poller.close();
  }
}
