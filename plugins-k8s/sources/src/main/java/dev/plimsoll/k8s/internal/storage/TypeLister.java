package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.formats.codec.ServedObject;
import dev.plimsoll.formats.codec.ServedObjects;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.client.Refusal;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lists types in pages, a few at a time whoever asks, since the cluster may already be unwell. The
 * client waits whenever the server says that it is busy. Thread-safe.
 */
final class TypeLister {
  private static final int TYPES_AT_ONCE = 4;

  // The server builds a page in its memory, so the limit follows the sizes that have been seen.
  private static final int FIRST_PAGE = 500;
  private static final int SMALLEST_PAGE = 20;
  private static final int LARGEST_PAGE = 5_000;
  private static final long PAGE_BYTES = 32 << 20;

  private static final int MOST_TRIES = 3;

  /**
   * What a list covered.
   *
   * @param namespace the one that was read, if not all were
   * @param gap present if more was asked for than was allowed
   */
  record Extent(Optional<String> namespace, long revision, Optional<Gap> gap) {}

  /** Takes an object that is stored, with the revision at which it was written. */
  interface Visitor {
    void accept(ServedObject object, long revision) throws IOException;
  }

  private final ApiClient client;
  private final Supplier<String> fallbackNamespace;
  private final Semaphore turns = new Semaphore(TYPES_AT_ONCE, true);
  private final Set<String> namespacesSeen = ConcurrentHashMap.newKeySet();

  TypeLister(ApiClient client, Supplier<String> fallbackNamespace) {
    this.fallbackNamespace = fallbackNamespace;
    this.client = client;
  }

  /** Lists a type in one namespace, or in all. If all is denied, it tries the user's own. */
  Extent list(StoredType type, Optional<String> namespace, Visitor visitor) {
    Pages pages = new Pages(type, visitor);
    try {
      return new Extent(namespace, pages.read(namespace), Optional.empty());
    } catch (PlimsollException e) {
      if (e.code() != PlimsollException.Code.DENIED
          || namespace.isPresent()
          || !type.served().namespaced()
          || pages.objects > 0) {
        throw e;
      }
      Optional<String> own = Optional.of(fallbackNamespace.get());
      return new Extent(own, pages.read(own), own.map(Gap::onlyIn));
    }
  }

  /**
   * Makes a list again from its start if its revision is compacted before its last page. It stays
   * in pages, since a type in one piece may be more than the server can hold.
   */
  static <T> T retryingIfExpired(Supplier<T> list) {
    for (int tries = 1; ; tries++) {
      try {
        return list.get();
      } catch (PlimsollException e) {
        if (tries == MOST_TRIES || !Refusal.hasStatus(e, HttpURLConnection.HTTP_GONE)) {
          throw e;
        }
      }
    }
  }

  /** Returns the namespaces in which any list has found an object. */
  Set<String> namespacesSeen() {
    return Set.copyOf(namespacesSeen);
  }

  /** Returns the revision that a resource version stands for, or 0 if it is not one of etcd's. */
  static long revisionOf(String resourceVersion) {
    try {
      return Math.max(0, Long.parseLong(resourceVersion));
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  /** Works on a few types at a time, and gives each result to the caller's thread as it comes. */
  static <R> void forEach(
      List<StoredType> types, Function<StoredType, R> work, Consumer<R> results) {
    try (Threads threads = Threads.pool("kubernetes")) {
      CompletionService<R> running = new ExecutorCompletionService<>(threads::execute);
      for (int started = 0, finished = 0; finished < types.size(); finished++) {
        while (started < Math.min(types.size(), finished + TYPES_AT_ONCE)) {
          StoredType type = types.get(started++);
          Future<R> unused = running.submit(() -> work.apply(type));
        }
        results.accept(Threads.resultOf(running.take()));
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  /** One list of one type. */
  private final class Pages {
    private final StoredType type;
    private final Visitor visitor;
    private long objects;
    private long bytes;

    Pages(StoredType type, Visitor visitor) {
      this.type = type;
      this.visitor = visitor;
    }

    /** Returns the revision of the list. */
    long read(Optional<String> namespace) {
      try {
        turns.acquire();
      } catch (InterruptedException e) {
        throw Threads.interrupted(e);
      }
      try {
        String path = ApiType.path(type.served(), namespace) + "?limit=";
        Value page = readPage(path + FIRST_PAGE);
        while (!page.get("continue").text().isEmpty()) {
          page =
              readPage(path + limit() + "&continue=" + ApiType.escape(page.get("continue").text()));
        }
        return revisionOf(page.get("resourceVersion").text());
      } finally {
        turns.release();
      }
    }

    private long limit() {
      return Math.max(
          SMALLEST_PAGE, Math.min(LARGEST_PAGE, objects * PAGE_BYTES / Math.max(1, bytes)));
    }

    private Value readPage(String path) {
      ResourceKind kind = type.served().kind();
      return client.get(
          "list " + type.name(),
          path,
          ServedObjects.accept(kind),
          Duration.ZERO,
          body -> ServedObjects.readList(body, kind, this::visit));
    }

    /** An object that has no revision is made up by an aggregated API, and is in no etcd. */
    private void visit(ServedObject object) throws IOException {
      long revision = revisionOf(object.resourceVersion());
      if (revision > 0) {
        objects++;
        bytes += object.storedBytes();
        namespacesSeen.add(object.namespace());
        visitor.accept(object, revision);
      }
    }
  }
}
