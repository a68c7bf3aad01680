package dev.plimsoll.etcd.internal.snapshot;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.etcd.internal.advice.Etcdctl;
import dev.plimsoll.etcd.internal.advice.MaintenanceAdvisor;
import dev.plimsoll.formats.codec.StoredValueDecoder;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.toolkit.Threads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads the sizes in one snapshot, once, without locking or changing it. */
public final class SnapshotStorageSource implements StorageSource {
  private final Snapshot snapshot;
  private final Settings settings;
  private final Threads worker = Threads.single("etcd", "etcd-snapshot");

  public SnapshotStorageSource(Snapshot snapshot, Settings settings) {
    this.snapshot = snapshot;
    this.settings = settings;
  }

  @Override
  public Optional<ListerSource> objects() {
    return Optional.of(new SnapshotListerSource(snapshot, settings));
  }

  @Override
  public ClusterRef cluster() {
    return ClusterRef.RECORDED;
  }

  @Override
  public KeyLayout layout() {
    return snapshot.layout();
  }

  @Override
  public void start(StorageSink sink) {
    worker.run(sink::failed, () -> read(sink));
  }

  private void read(StorageSink sink) {
    Reload reload = sink.replay();
    EtcdDatabase.Contents contents =
        EtcdDatabase.read(snapshot.file(), snapshot.revision(), RevisionVisitor.into(reload));
    StoreFacts facts =
        contents
            .member()
            .map(member -> StoreFacts.NONE.withMembers(List.of(member)))
            .orElseGet(StoreFacts.NONE::withUnknownAlarms);
    sink.describe(settings.find(EtcdSettings.QUOTA).map(facts::withQuotaBytes).orElse(facts));
    contents
        .caveat()
        .ifPresentOrElse(
            why -> reload.commitBehind(contents.revision(), why),
            () -> reload.commit(contents.revision()));
  }

  @Override
  public Map<String, PlimsollException> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
    ValueIndex index = ValueIndex.ofChecked(snapshot, wanted);
    index.read(index.entries(), new StoredValueDecoder(fields), visitor);
    return Map.of();
  }

  @Override
  public List<Advice> advise(long revision, Usage totals, StoreFacts facts) {
    // Advice is about the file as it is, which the figures of an earlier revision do not describe.
    if (facts.members().isEmpty()) {
      return List.of();
    }
    return new MaintenanceAdvisor(revision, totals, facts, Etcdctl.UNADDRESSED, false)
        .advice(Optional.empty(), 0);
  }

  @Override
  public void close() {
    worker.close();
    snapshot.close();
  }
}
