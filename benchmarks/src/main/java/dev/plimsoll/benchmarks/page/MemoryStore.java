package dev.plimsoll.benchmarks.page;

import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A store with the keys of the generator's pods, and events in their namespaces for the rest. */
record MemoryStore(int pods, int keys) implements Plugin, StorageSource {
  @Override
  public String name() {
    return "memory-store";
  }

  @Override
  public List<StorageStatsProvider> storageStats() {
    return List.of(StorageStatsProvider.of(name(), settings -> Optional.of(this)));
  }

  @Override
  public KeyLayout layout() {
    return KubernetesLayout.standard();
  }

  @Override
  public void start(StorageSink sink) {
    Random random = new Random(1);
    for (int n = 0; n < keys; n++) {
      int workload = n % pods / Generator.REPLICAS;
      String pod =
          Generator.namespaceOf(workload) + "/" + Generator.podOf(workload, n % Generator.REPLICAS);
      if (n < pods) {
        sink.put("/registry/pods/" + pod, 5_000 + random.nextInt(2_000), n + 1L);
      } else {
        sink.put(
            "/registry/events/" + pod + "." + Long.toHexString(random.nextLong()),
            400 + random.nextInt(400),
            n + 1L);
      }
    }
    sink.caughtUp(keys);
  }
}
