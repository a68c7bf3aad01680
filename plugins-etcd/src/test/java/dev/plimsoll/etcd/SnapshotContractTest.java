package dev.plimsoll.etcd;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.StorageStatsContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

@RealServers({"etcd", "etcdctl"})
class SnapshotContractTest extends StorageStatsContract {
  private Etcd etcd;
  private Path snapshot;

  @BeforeEach
  void use(Etcd started, @TempDir Path folder) {
    etcd = started;
    snapshot = folder.resolve("snapshot.db");
  }

  @Override
  protected Plugin plugin() {
    return new EtcdPlugin();
  }

  @Override
  protected Map<String, String> settings() {
    etcd.etcdctl("snapshot", "save", snapshot.toString());
    return Map.of("etcd.snapshot", snapshot.toString());
  }

  @Override
  protected void put(String key, int valueBytes) {
    etcd.put(key, valueBytes);
  }

  @Override
  protected void delete(String key) {
    etcd.delete(key);
  }

  @Override
  protected void breakStore() throws IOException {
    Files.delete(snapshot);
  }

  @Override
  protected boolean follows() {
    return false;
  }
}
