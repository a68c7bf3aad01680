package com.example.podlogs;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.testkit.StorageStatsContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

class LogSizesTest extends StorageStatsContract {
  @TempDir Path folder;
  @TempDir Path bin;

  @Override
  protected Plugin plugin() {
    return new PodLogsPlugin();
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of("podlogs.folder", folder.toString(), "podlogs.interval", "10ms");
  }

  @Override
  protected void put(String key, int valueBytes) throws IOException {
    Logs.write(Path.of(folder + key), valueBytes);
  }

  @Override
  protected void delete(String key) throws IOException {
    Logs.remove(Path.of(folder + key), bin);
  }

  @Override
  protected void breakStore() throws IOException {
    Logs.remove(folder, bin);
  }
}
