package dev.plimsoll.core.internal.objects;

import static java.util.Comparator.comparing;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.DaemonThreads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cache for each type that anyone has asked for, over one source. When nothing is followed, a
 * read that concerns a few objects asks the source for only a {@link Slice}.
 */
public final class ObjectStore implements Listers, AutoCloseable {
  private static final Logger LOG = System.getLogger(ObjectStore.class.getName());

  private final String name;
  private final ListerSource source;
  private final Duration patience;
  private final boolean follow;
  private final LossyInterner interner = new LossyInterner();
  private final Map<ResourceKind, TypeCaches> caches = new ConcurrentHashMap<>();
  private final Map<Named, TypeCaches> cachesOfNames = new ConcurrentHashMap<>();

  /** A listener takes one thread at most, and only while it has something to hear of. */
  private final ThreadPoolExecutor listenerThreads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          60,
          SECONDS,
          new SynchronousQueue<>(),
          DaemonThreads.named("listener"),
          new ThreadPoolExecutor.DiscardPolicy());

  /** A reader that wants all of one type, in all namespaces, will ask about much of the others. */
  private volatile boolean askedForAll;

  private record Named(ResourceKind kind, Slice slice) {}

  /** Creates a store whose objects say that they came from the provider of this name. */
  public ObjectStore(String name, ListerSource source, Duration patience, boolean follow) {
    this.name = name;
    this.source = source;
    this.patience = patience;
    this.follow = follow;
  }

  @Override
  public ClusterRef cluster() {
    return source.cluster();
  }

  @Override
  public Lister lister(ResourceKind kind, Projection fields) {
    if (kind.version().isEmpty()) {
      caches(kind).declare(fields);
    }
    return new View(kind, fields, kind.version().isEmpty() ? caches(kind) : null, null);
  }

  @Override
  public Lister listerOfName(
      ResourceKind kind, String namespace, String objectName, Projection fields) {
    Slice only = Slice.ofName(namespace, objectName);
    TypeCaches named =
        cachesOfNames.computeIfAbsent(
            new Named(kind, only),
            absent ->
                newCaches(
                    kind,
                    (kept, sink) ->
                        source.watchSelected(
                            kind, namespace, only.fieldSelector(), kept, only.filter(sink))));
    named.declare(fields);
    return new View(kind, fields, named, only);
  }

  @Override
  public List<KubeObject> overlaid(ResourceKind kind, Projection fields) {
    return List.of();
  }

  @Override
  public Listers withoutForecasts() {
    return this;
  }

  @Override
  public String defaultNamespace() {
    return source.defaultNamespace();
  }

  @Override
  public Coverage coverage() {
    return source.coverage();
  }

  @Override
  public List<ResourceType> types() {
    return source.types();
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return source.type(kind);
  }

  @Override
  public Optional<String> namespace() {
    return source.namespace();
  }

  @Override
  public Value fetch(String path, Projection fields) {
    return Value.of(source.fetch(path, fields).json().orElse(null), fields);
  }

  @Override
  public List<SourceStatus> statuses() {
    return allCaches()
        .flatMap(cache -> cache.status().stream())
        .sorted(comparing(SourceStatus::name))
        .toList();
  }

  /** Returns all that the listers of a type have declared so far. */
  public Projection declared(ResourceKind kind) {
    return caches(kind).declared();
  }

  private TypeCaches caches(ResourceKind kind) {
    return caches.computeIfAbsent(
        kind, absent -> newCaches(kind, (kept, sink) -> source.watch(kind, kept, sink)));
  }

  private TypeCaches newCaches(
      ResourceKind kind, BiFunction<Projection, ListerSink, Subscription> watchAll) {
    return new TypeCaches(
        newCache(kind, watchAll),
        slice -> newCache(kind, (kept, sink) -> watch(kind, slice, kept, sink)));
  }

  private Subscription watch(ResourceKind kind, Slice slice, Projection kept, ListerSink sink) {
    return source.watchSelected(
        kind,
        slice.namespace(),
        slice.fieldSelector(),
        kept.and(slice.fields()),
        slice.filter(sink));
  }

  private TypeCache newCache(
      ResourceKind kind, BiFunction<Projection, ListerSink, Subscription> startWatch) {
    return new TypeCache(new StoredObject.Provenance(kind, name), startWatch, interner, patience);
  }

  private Stream<TypeCaches> allCaches() {
    return Stream.concat(caches.values().stream(), cachesOfNames.values().stream());
  }

  @Override
  public void close() {
    allCaches().forEach(TypeCaches::close);
    listenerThreads.shutdownNow();
    try {
      if (!listenerThreads.awaitTermination(5, SECONDS)) {
        LOG.log(Level.WARNING, "a listener ignores interruption, and is left running");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class View implements Lister {
    private final ResourceKind kind;
    private final Projection fields;
    private volatile @Nullable TypeCaches caches;
    private volatile boolean ready;

    /** What a lister of one name sees, even if the source is confined to another namespace. */
    private final @Nullable Slice only;

    View(ResourceKind kind, Projection fields, @Nullable TypeCaches caches, @Nullable Slice only) {
      this.kind = kind;
      this.fields = fields;
      this.caches = caches;
      this.only = only;
    }

    /**
     * A lister of the preferred version shares the watch of those that name none. Which version
     * that is may take a request to learn, so it is settled on first use.
     */
    private TypeCaches caches() {
      TypeCaches known = caches;
      if (known == null) {
        boolean preferred =
            type(kind.anyVersion()).map(type -> type.kind().equals(kind)).orElse(false);
        known = ObjectStore.this.caches(preferred ? kind.anyVersion() : kind);
        caches = known;
      }
      return known;
    }

    private TypeCache ready() {
      if (!ready) {
        caches().whole().await(fields);
        ready = true;
      }
      return caches().whole();
    }

    /** Waits for the whole type, for a reader that wants all of it. */
    private TypeCache everything() {
      noteAskedForAll();
      return ready();
    }

    private void noteAskedForAll() {
      if (!askedForAll && only == null) {
        askedForAll = true;
      }
    }

    /** Waits for a cache that has at least this slice. */
    private TypeCache having(Slice wanted) {
      return ready || follow || only != null || !source.canSelect()
          ? ready()
          : awaitSlice(wanted).orElseGet(this::ready);
    }

    private Optional<TypeCache> awaitSlice(Slice wanted) {
      Optional<ResourceType> type;
      Optional<String> scope;
      try {
        type = type(kind);
        scope = namespace();
      } catch (PlimsollException e) {
        // The whole type's watch meets the same failure, and shows it in its status.
        return Optional.empty();
      }
      if (type.isEmpty() || (askedForAll && scope.isEmpty())) {
        return Optional.empty();
      }
      Slice slice = type.get().namespaced() ? wanted : wanted.inAnyNamespace();
      return slice.namespace().isEmpty() || scope.map(slice.namespace()::equals).orElse(true)
          ? caches().awaitSlice(slice, scope.isPresent(), fields)
          : Optional.empty();
    }

    private <K> TypeCache having(Index<K> index, K key) {
      return !ready && index.equals(Index.NODE) ? having(Slice.ofNode((String) key)) : everything();
    }

    @Override
    public Lister start() {
      noteAskedForAll();
      caches().whole().start(fields);
      return this;
    }

    @Override
    public SourceStatus status() {
      return Optional.ofNullable(caches)
          .flatMap(TypeCaches::status)
          .orElse(
              new SourceStatus(
                  kind.toString(), SourceStatus.State.SYNCING, "it starts when first read"));
    }

    @Override
    public Optional<KubeObject> get(String namespace, String name) {
      TypeCache cache = ready || name.isEmpty() ? ready() : having(Slice.ofName(namespace, name));
      Optional<KubeObject> found =
          cache.read(
              table ->
                  Optional.ofNullable(table.get(namespace, name))
                      .or(() -> Optional.ofNullable(table.get("", name)))
                      .map(object -> object.showing(fields)));
      if (found.isEmpty()) {
        requireInScope(namespace);
      }
      return found;
    }

    @Override
    public List<KubeObject> all() {
      return sorted(everything(), ObjectTable::all);
    }

    @Override
    public List<KubeObject> select(String namespace, LabelSelector selector) {
      requireInScope(namespace);
      return sorted(
          having(Slice.ofNamespace(namespace)), table -> table.select(namespace, selector));
    }

    @Override
    public <K> List<KubeObject> by(Index<K> index, K key) {
      Index<K> declared = DeclaredIndex.of(index, fields);
      return sorted(having(index, key), table -> table.by(declared, key).stream());
    }

    @Override
    public <K> int count(Index<K> index, K key) {
      Index<K> declared = DeclaredIndex.of(index, fields);
      return having(index, key).read(table -> table.count(declared, key));
    }

    @Override
    public Subscription listen(Listener listener) {
      return everything().listen(new ListenerQueue(kind, fields, listener, listenerThreads));
    }

    private List<KubeObject> sorted(
        TypeCache cache, Function<ObjectTable, Stream<StoredObject>> query) {
      return NameOrder.sorted(
          cache.read(
              table ->
                  query
                      .apply(table)
                      .map(object -> object.showing(fields))
                      .toArray(KubeObject[]::new)));
    }

    private void requireInScope(String namespace) {
      Optional<String> scope = namespace();
      if (scope.isPresent()
          && !scope.get().equals(namespace)
          && (only == null || namespace.isEmpty() || !only.namespace().equals(namespace))
          && type(kind).map(ResourceType::namespaced).orElse(false)) {
        throw new PlimsollException(
            PlimsollException.Code.UNAVAILABLE,
            "only namespace " + scope.get() + " is read, and not " + namespace);
      }
    }
  }
}
