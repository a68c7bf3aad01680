package dev.plimsoll.etcd;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.StorageStatsContract;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

@RealServers
class LiveContractTest extends StorageStatsContract {
  private Etcd etcd;

  @BeforeEach
  void use(Etcd started) {
    etcd = started;
  }

  @Override
  protected Plugin plugin() {
    return new EtcdPlugin();
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of("etcd.endpoints", etcd.endpoint(), "etcd.heartbeat", "100ms");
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
  protected void breakStore() {
    etcd.stop(0);
  }
}
