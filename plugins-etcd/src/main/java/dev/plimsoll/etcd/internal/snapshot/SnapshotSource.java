package dev.plimsoll.etcd.internal.snapshot;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.Worker;
import dev.plimsoll.etcd.internal.advice.Etcdctl;
import dev.plimsoll.etcd.internal.advice.MaintenanceAdvisor;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.internal.FileErrors;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads one file, once, without locking or changing it. */
public final class SnapshotSource implements StorageSource {
  private final Path path;
  private final Settings settings;
  private final Worker worker = new Worker("etcd-snapshot");

  public SnapshotSource(Path path, Settings settings) {
    this.path = path;
    this.settings = settings;
  }

  @Override
  public KeyLayout layout() {
    return settings.get(EtcdSettings.PREFIX);
  }

  @Override
  public void start(StorageSink sink) {
    worker.start(sink, () -> read(sink));
  }

  private void read(StorageSink sink) {
    // Opening a pipe would wait for a writer, and reading it could not seek.
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new PlimsollException(
          INVALID_INPUT,
          path
              + (Files.isDirectory(path)
                  ? " is a folder; in a data folder, the database is member/snap/db"
                  : " is not a regular file; save it to one first"));
    }
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      Reload reload = sink.replay();
      EtcdDatabase.Contents contents = EtcdDatabase.read(channel, path.toString(), reload);
      StoreFacts facts = StoreFacts.NONE.withMembers(List.of(contents.member()));
      sink.describe(settings.find(EtcdSettings.QUOTA).map(facts::withQuotaBytes).orElse(facts));
      contents
          .caveat()
          .ifPresentOrElse(
              why -> reload.commitBehind(contents.revision(), why),
              () -> reload.commit(contents.revision()));
    } catch (IOException e) {
      throw FileErrors.cannotRead(path.toString(), e);
    }
  }

  @Override
  public Map<String, Reason> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
    SnapshotValues.read(path, layout(), wanted, fields, visitor);
    return Map.of();
  }

  @Override
  public List<Advice> advise(long revision, Usage totals, StoreFacts facts) {
    return new MaintenanceAdvisor(revision, totals, facts, new Etcdctl(Map.of()), false)
        .advice(Optional.empty(), 0);
  }

  @Override
  public void close() {
    worker.close();
  }
}
