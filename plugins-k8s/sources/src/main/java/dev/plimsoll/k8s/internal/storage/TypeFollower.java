package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.formats.codec.ServedObject;
import dev.plimsoll.formats.codec.ServedObjects;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.k8s.internal.client.Refusal;
import dev.plimsoll.k8s.internal.watch.WatchLoop;
import dev.plimsoll.k8s.internal.watch.Watchdog;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.StorageSink;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Keeps one type's sizes current, and does not disturb the other types when it has to list again.
 *
 * <p>The exception is a watch that cannot be resumed after the server has been out of reach. Its
 * etcd may have been restored meanwhile, and the ledger takes no revision older than one that it
 * has. Then the whole session has to be replaced.
 */
final class TypeFollower extends WatchLoop {
  /** A user may be denied most types for good, and each try is a line in the audit log. */
  private static final Duration LONGEST_PAUSE_IF_NEVER_LISTED = Duration.ofMinutes(5);

  /** How long after a list its watch may take to be asked for. */
  private static final Duration WATCH_STARTS_WITHIN = Duration.ofSeconds(10);

  /** The ledger remembers each deleted key until the type is listed again. */
  private static final int DELETES_PER_LIST = 50_000;

  private final StorageClient api;
  private final StoredType stored;
  private final StorageSink sink;
  private final TypeGaps gaps;
  private final Consumer<PlimsollException> endSession;

  private Optional<TypeLister.Extent> extent = Optional.empty();
  private long revision;
  private int deletes;
  private volatile boolean wasOutOfReach;

  TypeFollower(
      StorageClient api,
      Watchdog watchdog,
      StoredType stored,
      StorageSink sink,
      TypeGaps gaps,
      Consumer<PlimsollException> endSession) {
    super(api.client(), watchdog, api.settings());
    this.api = api;
    this.stored = stored;
    this.sink = sink;
    this.gaps = gaps;
    this.endSession = endSession;
  }

  /** Goes on from a list that is already in the ledger. */
  void startFrom(TypeLister.Extent list) {
    extent = Optional.of(list);
    revision = list.revision();
    deletes = 0;
    listed(Long.toString(revision), WATCH_STARTS_WITHIN, this::onCaughtUp);
  }

  @Override
  protected Duration follow() {
    return watchUntilLost(stored.served());
  }

  @Override
  protected boolean needsList(ApiType type) {
    return deletes >= DELETES_PER_LIST;
  }

  @Override
  protected Duration longestPause() {
    return extent.isEmpty() ? LONGEST_PAUSE_IF_NEVER_LISTED : super.longestPause();
  }

  @Override
  protected void list(ApiType type) {
    if (extent.isPresent()) {
      if (wasOutOfReach) {
        throw replaceSession("the API server was restarted, or was out of reach for long");
      }
      gaps.set(stored.name(), Optional.of(Gap.listing()));
    }
    TypeSizes sizes = TypeSizes.list(api.lister(), stored, api.namespace());
    if (sizes.extent().revision() < revision) {
      throw replaceSession("etcd was restored");
    }
    if (extent.filter(old -> !old.namespace().equals(sizes.extent().namespace())).isPresent()) {
      throw replaceSession("access to " + stored.name() + " has changed");
    }
    sizes.replaceIn(sink, stored.prefix());
    startFrom(sizes.extent());
  }

  private PlimsollException replaceSession(String why) {
    PlimsollException failure =
        new PlimsollException(PlimsollException.Code.UNAVAILABLE, why + "; listing again");
    endSession.accept(failure);
    return failure;
  }

  @Override
  protected String path(ApiType type, String query) {
    return ApiType.path(type, extent.orElseThrow().namespace()) + "?" + query;
  }

  @Override
  protected String accept(ApiType type) {
    return ServedObjects.accept(type.kind());
  }

  @Override
  protected void readWatch(ApiType type, InputStream body, Events events) throws IOException {
    ServedObjects.readWatch(
        body,
        type.kind(),
        new ServedObjects.Events() {
          @Override
          public void changed(String event, ServedObject object) {
            events.accept(event, () -> apply(event, object));
          }

          @Override
          public void failed(Value status) {
            throw refusal(type, status);
          }
        });
  }

  /** An object that has no revision is made up by an aggregated API, and is in no etcd. */
  private String apply(String event, ServedObject object) {
    long at = TypeLister.revisionOf(object.resourceVersion());
    if (at > 0) {
      switch (event) {
        case "ADDED", "MODIFIED" ->
            sink.put(stored.key(object.namespace(), object.name()), object.storedBytes(), at);
        case "DELETED" -> {
          sink.delete(stored.key(object.namespace(), object.name()), at);
          deletes++;
        }
        default -> {}
      }
      revision = Math.max(revision, at);
    }
    return Long.toString(revision);
  }

  @Override
  protected void onCaughtUp() {
    wasOutOfReach = false;
    gaps.set(stored.name(), extent.flatMap(TypeLister.Extent::gap));
  }

  @Override
  protected void onSilence() {
    wasOutOfReach = true;
    gaps.set(stored.name(), Optional.of(Gap.OUT_OF_REACH));
  }

  @Override
  protected void onFailure(PlimsollException cause) {
    if (extent.isPresent() && Refusal.isUnanswered(cause)) {
      onSilence();
    } else {
      gaps.set(stored.name(), Optional.of(Gap.of(cause)));
    }
  }
}
