package dev.plimsoll.benchmarks.ledger;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.Storage;
import dev.plimsoll.etcd.wire.KeyChange;
import dev.plimsoll.etcd.wire.WatchMessage;
import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Plimsoll, fed by a plugin, with the key layout that the etcd plugin uses. */
final class Ledger implements Sizes {
  private final Source source = new Source();
  private final Plimsoll plimsoll = Plimsoll.builder().plugin(source).start();
  private final StorageSink sink = source.given.join();
  private final Storage storage = plimsoll.storage();
  private final ChangeBatch batch = new ChangeBatch();

  @Override
  public void put(byte[] key, int valueBytes, long revision) {
    sink.put(key, valueBytes, revision);
  }

  @Override
  public void putAll(byte[][] keys, int[] valueBytes, int from, int count, long revision) {
    batch.clear();
    for (int i = 0; i < count; i++) {
      batch.put(keys[from + i], valueBytes[from + i], revision + i);
    }
    sink.apply(batch);
  }

  @Override
  public void delete(byte[] key, long revision) {
    sink.delete(key, revision);
    sink.caughtUp(revision);
  }

  @Override
  public void receive(InputStream response) throws IOException {
    sink.apply(KeyChange.batchOf(WatchMessage.read(response).changes()));
  }

  @Override
  public long averageBytes() {
    return storage.of("pods").averageBytes();
  }

  @Override
  public void close() {
    plimsoll.close();
  }

  private static final class Source implements Plugin, StorageSource {
    final CompletableFuture<StorageSink> given = new CompletableFuture<>();

    @Override
    public String name() {
      return "benchmark";
    }

    @Override
    public List<StorageStatsProvider> storageStats() {
      return List.of(StorageStatsProvider.of(name(), settings -> Optional.of(this)));
    }

    @Override
    public KeyLayout layout() {
      return KubernetesLayout.parse("/registry");
    }

    @Override
    public void start(StorageSink sink) {
      sink.caughtUp(0);
      given.complete(sink);
    }
  }
}
