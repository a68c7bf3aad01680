package com.example.podlogs;

import static com.example.podlogs.LoggedPods.POD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.ResolverContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class LogsByLabelTest extends ResolverContract<Plimsoll> {
  @TempDir Path folder;

  @BeforeEach
  void writeLogs() throws IOException {
    Logs.write(folder.resolve("shop_web-0_u1/app/0.log"), 100);
    Logs.write(folder.resolve("shop_web-0_u1/proxy/0.log"), 20);
    Logs.write(folder.resolve("shop_debug_u2/shell/0.log"), 3);
    Logs.write(folder.resolve("shop_deleted_u3/app/0.log"), 4);
  }

  @Override
  protected Plugin plugin() {
    return new PodLogsPlugin();
  }

  @Override
  protected Plimsoll start(Plugin cluster, Plugin plugin) {
    return Plimsoll.builder()
        .plugin(cluster)
        .plugin(plugin)
        .set("podlogs.folder", folder.toString())
        .start();
  }

  @Override
  protected void populate(FakeCluster cluster) {
    cluster.put(POD, "shop", "web-0", Map.of("metadata", Map.of("labels", Map.of("team", "red"))));
    cluster.put(POD, "shop", "debug", Map.of());
  }

  @Override
  protected List<Example> examples() {
    Map<String, Long> expected = Map.of("red", 120L, "(no label)", 3L, "(no pod)", 4L);
    return List.of(
        example(new LogsByLabel("team"), bytes -> assertThat(bytes).isEqualTo(expected)));
  }
}
