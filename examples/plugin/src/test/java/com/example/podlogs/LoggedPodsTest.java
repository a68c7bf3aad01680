package com.example.podlogs;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.ListerContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

class LoggedPodsTest extends ListerContract {
  private final Map<String, Path> pods = new HashMap<>();

  @TempDir Path folder;
  @TempDir Path bin;

  @Override
  protected Plugin plugin() {
    return new PodLogsPlugin();
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of(
        "podlogs.folder",
        folder.toString(),
        "podlogs.list-pods",
        "true",
        "podlogs.interval",
        "10ms");
  }

  @Override
  protected ResourceKind kind() {
    return LoggedPods.POD;
  }

  @Override
  protected String field() {
    return "metadata.uid";
  }

  @Override
  protected void put(String name, String uid) throws IOException {
    delete(name);
    pods.put(name, folder.resolve("shop_" + name + "_" + uid));
    Logs.write(pods.get(name).resolve("app/0.log"), 1);
  }

  @Override
  protected void delete(String name) throws IOException {
    if (pods.containsKey(name)) {
      Logs.remove(pods.remove(name), bin);
    }
  }

  @Override
  protected void breakCluster() throws IOException {
    Logs.remove(folder, bin);
  }
}
