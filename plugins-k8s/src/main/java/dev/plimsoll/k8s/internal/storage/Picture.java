package dev.plimsoll.k8s.internal.storage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.Threads;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StoreFacts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/*
 * One list of every type, and the watches that then keep it current. The source's thread loads it
 * and looks for new types; each type has a thread that watches it. When a picture can no longer be
 * mended type by type it is closed, and the source loads another beside it.
 */
final class Picture implements AutoCloseable {
  /** The entry under which a failure to look for new types is recorded among the types' gaps. */
  private static final String NEW_TYPES = "new types";

  private final Cluster cluster;
  private final StorageSink sink;
  private final DatabaseSize database;
  private final Coverage coverage;
  private final Threads threads = new Threads();
  private final Map<StoredType, Optional<TypeLister.Extent>> listed = new LinkedHashMap<>();
  private final BlockingQueue<PlimsollException> losses = new LinkedBlockingQueue<>();

  Picture(Cluster cluster, StorageSink sink, DatabaseSize database) {
    this.cluster = cluster;
    this.sink = sink;
    this.database = database;
    coverage = new Coverage(sink, cluster.namespace());
  }

  private record Attempt(StoredType type, Optional<TypeSizes> sizes, Optional<Gap> gap) {}

  /** Lists every type and commits the result, unless none could be read. */
  void load() {
    List<StoredType> types = cluster.types();
    CompletableFuture<StoreFacts> facts =
        CompletableFuture.supplyAsync(database::measure, threads::execute);
    Reload reload = sink.reload();
    List<Gap> gaps = new ArrayList<>();
    TypeLister.forEach(
        types,
        this::attempt,
        attempt -> {
          attempt.sizes.ifPresent(sizes -> sizes.addTo(reload));
          attempt.gap.ifPresent(gaps::add);
          coverage.set(attempt.type.name(), attempt.gap);
          listed.put(attempt.type, attempt.sizes.map(TypeSizes::extent));
          reload.progress(listed.size(), types.size());
        });
    long oldest =
        listed.values().stream()
            .flatMap(Optional::stream)
            .mapToLong(TypeLister.Extent::revision)
            .min()
            .orElseThrow(() -> nothingRead(gaps));
    sink.describe(facts.join());
    coverage.commit(
        reload, cluster.settings().get(Settings.FOLLOW) ? Coverage.NO_REVISION : oldest);
  }

  /** Keeps the picture current for as long as it can, and returns why it no longer can. */
  PlimsollException follow() throws InterruptedException {
    listed.forEach(this::startFollowing);
    long interval = cluster.settings().get(KubernetesSettings.POLL_INTERVAL).toMillis();
    while (true) {
      PlimsollException loss = losses.poll(interval, MILLISECONDS);
      if (loss != null) {
        return loss;
      }
      sink.describe(database.measure());
      try {
        followNewTypes(cluster.types());
        coverage.set(NEW_TYPES, Optional.empty());
      } catch (PlimsollException e) {
        coverage.set(NEW_TYPES, Optional.of(Gap.of(e)));
      }
    }
  }

  private Attempt attempt(StoredType type) {
    try {
      TypeSizes sizes = TypeSizes.list(cluster.lister(), type, cluster.namespace());
      return new Attempt(type, Optional.of(sizes), sizes.extent().gap());
    } catch (PlimsollException e) {
      return new Attempt(type, Optional.empty(), Optional.of(Gap.of(e)));
    }
  }

  private static PlimsollException nothingRead(List<Gap> gaps) {
    Reason first =
        gaps.isEmpty()
            ? new Reason(Reason.UNAVAILABLE, "the API server has none", "")
            : gaps.get(0).reason();
    return new Reason(first.code(), "no type could be listed; " + first.message(), "").toFailure();
  }

  private void followNewTypes(List<StoredType> types) {
    if (!Set.copyOf(types).containsAll(listed.keySet())) {
      losses.add(
          new PlimsollException(
              PlimsollException.Code.UNAVAILABLE, "a type was removed or changed; listing again"));
      return;
    }
    for (StoredType type : types) {
      if (listed.putIfAbsent(type, Optional.empty()) == null) {
        coverage.set(type.name(), Optional.of(Gap.listing()));
        startFollowing(type, Optional.empty());
      }
    }
  }

  private void startFollowing(StoredType type, Optional<TypeLister.Extent> extent) {
    TypeFollower follower = new TypeFollower(cluster, type, sink, coverage, extent);
    threads.execute(
        () -> {
          try {
            losses.add(follower.run());
          } catch (RuntimeException | Error e) {
            losses.add(Threads.failureOf(e));
          }
        });
  }

  @Override
  public void close() {
    threads.close();
  }
}
