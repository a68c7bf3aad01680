package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.formats.internal.ServedObject;
import dev.plimsoll.formats.internal.ServedObjects;
import dev.plimsoll.k8s.internal.KnownType;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.Threads;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.client.Refusal;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.StorageSink;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keeps one type's sizes current by a watch, on one thread. When the server refuses something, it
 * lists the type again after a pause, and the other types are not disturbed.
 *
 * <p>That is not enough once the server has been out of reach. Its etcd may have been restored
 * meanwhile, and the ledger takes no revision older than one that it has. Then the whole picture
 * has to be replaced.
 */
final class TypeFollower implements ServedObjects.Events {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  /** The ledger remembers each deleted key until the type is listed again. */
  private static final int DELETES_PER_LIST = 50_000;

  private final Cluster cluster;
  private final StoredType type;
  private final StorageSink sink;
  private final Coverage coverage;

  private Optional<TypeLister.Extent> listed;
  private long revision;
  private int deletes;
  private Duration pause = SHORTEST_PAUSE;

  /** Takes the extent of the type's first list, if it has had one. */
  TypeFollower(
      Cluster cluster,
      StoredType type,
      StorageSink sink,
      Coverage coverage,
      Optional<TypeLister.Extent> listed) {
    this.cluster = cluster;
    this.type = type;
    this.sink = sink;
    this.coverage = coverage;
    this.listed = listed;
    revision = listed.map(TypeLister.Extent::revision).orElse(0L);
  }

  /** Returns why the whole picture has to be replaced. */
  PlimsollException run() {
    for (boolean current = listed.isPresent(); ; current = false) {
      try {
        if (!current) {
          pause();
          if (!relist()) {
            return new PlimsollException(
                PlimsollException.Code.UNAVAILABLE,
                "etcd was restored, or access to " + type.name() + " has changed; listing again");
          }
          current = true;
        }
        while (deletes < DELETES_PER_LIST) {
          watch();
        }
        coverage.set(type.name(), Optional.of(Gap.listing()));
      } catch (PlimsollException e) {
        boolean outOfReach = current && !(e.getCause() instanceof Refusal);
        if (outOfReach || Thread.currentThread().isInterrupted()) {
          return e;
        }
        coverage.set(type.name(), Optional.of(Gap.of(e)));
        Threads.sleep(Collections.min(List.of(Refusal.retryAfter(e), LONGEST_PAUSE)));
      }
    }
  }

  /** Returns false if the new list cannot be laid over the old one. */
  private boolean relist() {
    TypeSizes sizes = TypeSizes.list(cluster.lister(), type, cluster.namespace());
    TypeLister.Extent extent = sizes.extent();
    if (extent.revision() < revision
        || listed.filter(old -> !old.namespace().equals(extent.namespace())).isPresent()) {
      return false;
    }
    sizes.replaceIn(sink, type.prefix());
    coverage.set(type.name(), extent.gap());
    listed = Optional.of(extent);
    revision = extent.revision();
    deletes = 0;
    return true;
  }

  private void watch() {
    Duration renewal = cluster.settings().get(KubernetesSettings.WATCH_RENEWAL);
    ResourceKind kind = type.served().kind();
    String path =
        KnownType.path(type.served(), listed.orElseThrow().namespace())
            + "?watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + Math.max(1, renewal.toSeconds())
            + "&resourceVersion="
            + revision;
    long start = System.nanoTime();
    cluster
        .client()
        .get(
            "watch " + type.name(),
            path,
            ServedObjects.accept(kind),
            renewal,
            body -> {
              ServedObjects.readWatch(body, kind, this);
              return body;
            });
    // A server ends a watch early when it shuts down, or when a custom resource is redefined.
    Threads.sleep(
        System.nanoTime() - start < renewal.toNanos() / 2 ? SHORTEST_PAUSE : Duration.ZERO);
    pause = SHORTEST_PAUSE;
  }

  @Override
  public void changed(String event, ServedObject object) {
    long at = TypeLister.revisionOf(object.resourceVersion());
    if (at == 0) {
      return;
    }
    switch (event) {
      case "ADDED", "MODIFIED" ->
          sink.put(type.key(object.namespace(), object.name()), object.storedBytes(), at);
      case "DELETED" -> {
        sink.delete(type.key(object.namespace(), object.name()), at);
        deletes++;
      }
      default -> {}
    }
    revision = Math.max(revision, at);
  }

  @Override
  public void failed(Value status) {
    throw ApiClient.refused(
        "watch " + type.name(),
        (int) status.get("code").integer().orElse(HttpURLConnection.HTTP_GONE),
        status.get("message").text());
  }

  /** Spreads the pauses out, so that types that failed together do not come back together. */
  private void pause() {
    Threads.sleep(pause.multipliedBy(ThreadLocalRandom.current().nextInt(50, 100)).dividedBy(100));
    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
  }
}
