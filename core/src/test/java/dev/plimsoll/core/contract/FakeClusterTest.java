package dev.plimsoll.core.contract;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.ListerContract;
import java.util.Map;

class FakeClusterTest extends ListerContract {
  private final FakeCluster cluster = new FakeCluster();

  @Override
  protected Plugin plugin() {
    return cluster;
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of();
  }

  @Override
  protected ResourceKind kind() {
    return ResourceKind.of("", "ConfigMap");
  }

  @Override
  protected String field() {
    return "data.mark";
  }

  @Override
  protected void put(String name, String value) {
    cluster.put(kind(), "shop", name, Map.of("data", Map.of("mark", value)));
  }

  @Override
  protected void delete(String name) {
    cluster.delete(kind(), "shop", name);
  }

  @Override
  protected void breakCluster() {
    cluster.fail(Rules.outage());
  }
}
