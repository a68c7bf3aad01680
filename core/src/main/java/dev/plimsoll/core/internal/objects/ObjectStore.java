package dev.plimsoll.core.internal.objects;

import static java.util.Comparator.comparing;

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
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One cache for each type that anyone has asked for, over one source. */
public final class ObjectStore implements Listers, AutoCloseable {
  private final String name;
  private final ListerSource source;
  private final Duration patience;
  private final LossyInterner interner = new LossyInterner();
  private final Map<ResourceKind, TypeCache> caches = new ConcurrentHashMap<>();

  private final Map<OneName, TypeCache> cachesOfNames = new ConcurrentHashMap<>();

  /** Creates a store whose objects say that they came from the provider of this name. */
  public ObjectStore(String name, ListerSource source, Duration patience) {
    this.name = name;
    this.source = source;
    this.patience = patience;
  }

  @Override
  public Lister lister(ResourceKind kind, Projection fields) {
    if (kind.version().isEmpty()) {
      cache(kind).declare(fields);
    }
    return new View(kind, fields, kind.version().isEmpty() ? cache(kind) : null, "");
  }

  @Override
  public Lister listerOfName(
      ResourceKind kind, String namespace, String objectName, Projection fields) {
    TypeCache cache =
        cachesOfNames.computeIfAbsent(
            new OneName(kind, namespace, objectName),
            only ->
                newCache(
                    kind,
                    (kept, sink) ->
                        source.watchNamed(kind, namespace, objectName, kept, only.filter(sink))));
    cache.declare(fields);
    return new View(kind, fields, cache, namespace);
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
    return source.fetch(path, fields);
  }

  @Override
  public List<SourceStatus> statuses() {
    return allCaches()
        .flatMap(cache -> cache.status().stream())
        .sorted(comparing(SourceStatus::name))
        .toList();
  }

  private TypeCache cache(ResourceKind kind) {
    return caches.computeIfAbsent(
        kind, absent -> newCache(kind, (kept, sink) -> source.watch(kind, kept, sink)));
  }

  private TypeCache newCache(
      ResourceKind kind, BiFunction<Projection, ListerSink, Subscription> startWatch) {
    return new TypeCache(new StoredObject.Provenance(kind, name), startWatch, interner, patience);
  }

  private Stream<TypeCache> allCaches() {
    return Stream.concat(caches.values().stream(), cachesOfNames.values().stream());
  }

  @Override
  public void close() {
    allCaches().forEach(TypeCache::close);
  }

  private final class View implements Lister {
    private final ResourceKind kind;
    private final Projection fields;
    private volatile @Nullable TypeCache cache;
    private volatile boolean ready;

    /** A namespace that the watch covers even if the source is confined to another; or empty. */
    private final String ownNamespace;

    View(ResourceKind kind, Projection fields, @Nullable TypeCache cache, String ownNamespace) {
      this.kind = kind;
      this.fields = fields;
      this.cache = cache;
      this.ownNamespace = ownNamespace;
    }

    /**
     * A lister of the preferred version shares the watch of those that name none. Which version
     * that is may take a request to learn, so it is settled on first use.
     */
    private TypeCache cache() {
      TypeCache known = cache;
      if (known == null) {
        boolean preferred =
            type(kind.anyVersion()).map(type -> type.kind().equals(kind)).orElse(false);
        known = ObjectStore.this.cache(preferred ? kind.anyVersion() : kind);
        cache = known;
      }
      return known;
    }

    private TypeCache ready() {
      if (!ready) {
        cache().await(fields);
        ready = true;
      }
      return cache();
    }

    @Override
    public Lister start() {
      cache().start(fields);
      return this;
    }

    @Override
    public SourceStatus status() {
      return Optional.ofNullable(cache)
          .flatMap(TypeCache::status)
          .orElse(
              new SourceStatus(
                  kind.toString(), SourceStatus.State.SYNCING, "it starts when first read"));
    }

    @Override
    public Optional<KubeObject> get(String namespace, String name) {
      Optional<KubeObject> found =
          ready()
              .read(
                  table ->
                      Optional.<KubeObject>ofNullable(table.get(namespace, name))
                          .or(() -> Optional.ofNullable(table.get("", name))));
      if (found.isEmpty()) {
        requireInScope(namespace);
      }
      return found;
    }

    @Override
    public List<KubeObject> all() {
      return sorted(ObjectTable::all);
    }

    @Override
    public List<KubeObject> select(String namespace, LabelSelector selector) {
      requireInScope(namespace);
      return sorted(table -> table.select(namespace, selector));
    }

    @Override
    public <K> List<KubeObject> by(Index<K> index, K key) {
      return sorted(table -> table.by(index, key).stream());
    }

    @Override
    public <K> int count(Index<K> index, K key) {
      return ready().read(table -> table.by(index, key).size());
    }

    @Override
    public Subscription listen(Listener listener) {
      return ready().listen(listener);
    }

    private List<KubeObject> sorted(Function<ObjectTable, Stream<StoredObject>> query) {
      KubeObject[] found = ready().read(table -> query.apply(table).toArray(KubeObject[]::new));
      Arrays.sort(found, StoredObject.BY_NAME);
      return List.of(found);
    }

    private void requireInScope(String namespace) {
      Optional<String> only = namespace();
      if (only.isPresent()
          && !only.get().equals(namespace)
          && (ownNamespace.isEmpty() || !ownNamespace.equals(namespace))
          && type(kind).map(ResourceType::namespaced).orElse(false)) {
        throw new PlimsollException(
            PlimsollException.Code.UNAVAILABLE,
            "only namespace " + only.get() + " is read, and not " + namespace);
      }
    }
  }
}
