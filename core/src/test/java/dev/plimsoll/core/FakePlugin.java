package dev.plimsoll.core;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A plugin with one storage source, which is configured by {@code NAME.url}. */
final class FakePlugin implements Plugin, StorageStatsProvider, StorageSource {
  final List<String> calls = new CopyOnWriteArrayList<>();
  private final String name;
  private final Setting<String> url;
  private final Consumer<StorageSink> onStart;

  FakePlugin(String name, Consumer<StorageSink> onStart) {
    this.name = name;
    this.url = Setting.text(name + ".url", "Where it is").withVariable("STORE_URL");
    this.onStart = onStart;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(url);
  }

  @Override
  public List<StorageStatsProvider> storageStats() {
    return List.of(this);
  }

  @Override
  public Optional<StorageSource> source(Settings settings) {
    settings.find(url).ifPresent(calls::add);
    return settings.find(url).map(given -> this);
  }

  @Override
  public void start(StorageSink sink) {
    calls.add("start");
    onStart.accept(sink);
  }

  @Override
  public void close() {
    calls.add("close");
  }
}
