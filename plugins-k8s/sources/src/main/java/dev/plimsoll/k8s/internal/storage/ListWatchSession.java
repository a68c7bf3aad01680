package dev.plimsoll.k8s.internal.storage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.k8s.internal.client.Refusal;
import dev.plimsoll.k8s.internal.watch.Watchdog;
import dev.plimsoll.k8s.model.Polling;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.toolkit.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/*
 * One list of every type, and the watches that then keep it current. The source's thread loads it
 * and looks for new types; each type has a thread that watches it. When the ledger can no longer be
 * mended type by type the session is closed, and the source loads another beside the old figures.
 */
final class ListWatchSession implements AutoCloseable {
  /** The entry under which a failure to look for new types is recorded among the types' gaps. */
  private static final String NEW_TYPES = "new types";

  private final StorageClient api;
  private final StorageSink sink;
  private final DatabaseSize database;
  private final TypeGaps gaps;
  private final Threads threads = Threads.pool("kubernetes");
  private final Watchdog watchdog = new Watchdog(threads);
  private final Map<StoredType, Optional<TypeLister.Extent>> listed = new LinkedHashMap<>();
  private final BlockingQueue<PlimsollException> losses = new LinkedBlockingQueue<>();

  ListWatchSession(StorageClient api, StorageSink sink, DatabaseSize database) {
    this.api = api;
    this.sink = sink;
    this.database = database;
    gaps = new TypeGaps(sink, api.namespace());
  }

  private record Attempt(
      StoredType type, Optional<TypeSizes> sizes, Optional<Gap> gap, boolean isGone) {}

  /**
   * Lists every type and commits the result, unless none could be read. Returns the types.
   *
   * @param earlier the last session's types, which are tried too, because a server that has just
   *     started serves custom types before its discovery names them
   */
  Set<StoredType> load(Set<StoredType> earlier) {
    List<StoredType> discovered = api.types();
    Set<String> names = discovered.stream().map(StoredType::name).collect(toSet());
    List<StoredType> types =
        Stream.concat(
                discovered.stream(), earlier.stream().filter(type -> !names.contains(type.name())))
            .toList();
    Future<StoreFacts> facts = threads.submit(database::measure);
    Reload reload = sink.reload();
    List<Gap> found = new ArrayList<>();
    TypeLister.forEach(
        types,
        this::attempt,
        attempt -> {
          if (attempt.isGone && !names.contains(attempt.type.name())) {
            return;
          }
          attempt.sizes.ifPresent(sizes -> sizes.addTo(reload));
          attempt.gap.ifPresent(found::add);
          gaps.set(attempt.type.name(), attempt.gap);
          listed.put(attempt.type, attempt.sizes.map(TypeSizes::extent));
          reload.progress(listed.size(), types.size());
        });
    long oldest =
        listed.values().stream()
            .flatMap(Optional::stream)
            .mapToLong(TypeLister.Extent::revision)
            .min()
            .orElseThrow(() -> nothingRead(found));
    sink.describe(Threads.resultOf(facts));
    noteUnsized();
    gaps.commit(reload, api.settings().get(Settings.FOLLOW) ? TypeGaps.NO_REVISION : oldest);
    return Collections.unmodifiableSet(listed.keySet());
  }

  /** Keeps the ledger current for as long as it can, and returns why it no longer can. */
  PlimsollException follow() throws InterruptedException {
    try {
      listed.forEach(this::startFollowing);
      return pollUntilLost();
    } finally {
      gaps.end("listing again");
    }
  }

  private PlimsollException pollUntilLost() throws InterruptedException {
    long interval = api.settings().get(Polling.INTERVAL).toMillis();
    while (true) {
      PlimsollException loss = losses.poll(interval, MILLISECONDS);
      if (loss != null) {
        return loss;
      }
      sink.describe(database.measure());
      try {
        followNewTypes(api.types());
        noteUnsized();
        gaps.set(NEW_TYPES, Optional.empty());
      } catch (PlimsollException e) {
        gaps.set(NEW_TYPES, Optional.of(Gap.of(e)));
      }
    }
  }

  private void noteUnsized() {
    api.storedTypes()
        .unsizedGroups()
        .forEach(group -> gaps.set("*." + group, Optional.of(Gap.AGGREGATED)));
  }

  private Attempt attempt(StoredType type) {
    try {
      TypeSizes sizes = TypeSizes.list(api.lister(), type, api.namespace());
      return new Attempt(type, Optional.of(sizes), sizes.extent().gap(), false);
    } catch (PlimsollException e) {
      return new Attempt(type, Optional.empty(), Optional.of(Gap.of(e)), Refusal.mayBeGone(e));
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
      end(
          new PlimsollException(
              PlimsollException.Code.UNAVAILABLE, "a type was removed or changed; listing again"));
      return;
    }
    for (StoredType type : types) {
      if (listed.putIfAbsent(type, Optional.empty()) == null) {
        gaps.set(type.name(), Optional.of(Gap.listing()));
        startFollowing(type, Optional.empty());
      }
    }
  }

  private void startFollowing(StoredType type, Optional<TypeLister.Extent> extent) {
    TypeFollower follower = new TypeFollower(api, watchdog, type, sink, gaps, this::end);
    extent.ifPresent(follower::startFrom);
    threads.execute(follower::followUntilInterrupted);
  }

  /** Marks the figures stale at once, since the source's thread may be waiting for the server. */
  private void end(PlimsollException why) {
    gaps.end(why.getMessage());
    losses.add(why);
  }

  @Override
  public void close() {
    threads.close();
  }
}
