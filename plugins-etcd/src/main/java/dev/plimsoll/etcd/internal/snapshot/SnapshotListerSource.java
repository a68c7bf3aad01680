package dev.plimsoll.etcd.internal.snapshot;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Lists a cluster's objects from its snapshot. One thread indexes the file when it is first needed
 * and then lists the types in turn, so a caller that is interrupted spoils nothing for the others.
 */
public final class SnapshotListerSource implements ListerSource {
  private final Snapshot snapshot;
  private final Optional<String> namespace;
  private final Threads worker = Threads.single("etcd", "etcd-snapshot-lister");
  private @Nullable Future<StoredCluster> cluster;

  public SnapshotListerSource(Snapshot snapshot, Settings settings) {
    this.snapshot = snapshot;
    namespace = settings.find(EtcdSettings.SNAPSHOT_NAMESPACE);
  }

  @Override
  public ClusterRef cluster() {
    return ClusterRef.RECORDED;
  }

  @Override
  public List<ResourceType> types() {
    return List.copyOf(Threads.resultOf(stored()).types());
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return Threads.resultOf(stored()).type(kind).map(ResourceType.class::cast);
  }

  @Override
  public Optional<String> namespace() {
    return namespace;
  }

  @Override
  public Coverage coverage() {
    return Threads.resultOf(stored()).coverage();
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    return list(kind, Optional.empty(), fields, sink);
  }

  @Override
  public Subscription watchSelected(
      ResourceKind kind,
      String in,
      Map<String, String> fieldSelector,
      Projection fields,
      ListerSink sink) {
    return list(kind, Optional.of(in).filter(given -> !given.isEmpty()), fields, sink);
  }

  private Subscription list(
      ResourceKind kind, Optional<String> only, Projection fields, ListerSink sink) {
    Future<StoredCluster> indexed = stored();
    AtomicBoolean closed = new AtomicBoolean();
    worker.run(
        sink::failed,
        () -> {
          if (!closed.get()) {
            ListerSink.Relist relist = sink.relist();
            Threads.resultOf(indexed).list(kind, only, fields, relist::add);
            relist.commit();
          }
        });
    return () -> closed.set(true);
  }

  @Override
  public Value fetch(String path, Projection fields) {
    throw new PlimsollException(
        PlimsollException.Code.UNAVAILABLE, "a snapshot has no API server to ask for " + path);
  }

  private synchronized Future<StoredCluster> stored() {
    if (cluster == null) {
      cluster = worker.submit(() -> StoredCluster.read(snapshot, namespace));
    }
    return cluster;
  }

  @Override
  public void close() {
    worker.close();
    synchronized (this) {
      // The task may have been dropped before it began, and somebody may be waiting for it.
      Optional.ofNullable(cluster).ifPresent(task -> task.cancel(false));
    }
    snapshot.close();
  }
}
