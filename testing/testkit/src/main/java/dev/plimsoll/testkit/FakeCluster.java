package dev.plimsoll.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toMap;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A cluster's objects in memory, as a plugin that needs no settings. A change has reached every
 * lister by the time that the method returns, though a listener hears of it later. Nothing is
 * validated or defaulted. Thread-safe.
 *
 * <pre>{@code
 * FakeCluster cluster = new FakeCluster();
 * cluster.apply("{apiVersion: v1, kind: Pod, metadata: {name: web}}");
 * Plimsoll plimsoll = Plimsoll.builder().discoverPlugins().plugin(cluster).start();
 * }</pre>
 */
public final class FakeCluster implements Plugin {
  private final List<ResourceType> types = new CopyOnWriteArrayList<>();
  private final Map<ResourceKind, FakeObjects> byKind = new ConcurrentHashMap<>();
  private final AtomicInteger requests = new AtomicInteger();
  private volatile Optional<PlimsollException> failure = Optional.empty();

  /** Creates a cluster with no types and no objects. */
  public FakeCluster() {}

  /** Adds a type. Of one type's versions, the first to be defined is preferred. */
  public void define(ResourceType type) {
    types.add(requireNonNull(type));
  }

  /**
   * Creates or replaces an object. If its type was not defined, it is now: at {@code v1} unless the
   * kind has a version, and with an s for its plural.
   *
   * @param namespace empty if it is cluster-scoped
   * @param json its other members, such as {@code spec}, as maps, lists and scalars. Unless {@code
   *     metadata} has a {@code uid}, the object gets one that depends on its kind and name
   */
  public void put(ResourceKind kind, String namespace, String name, Map<String, ?> json) {
    Map<String, Object> metadata = new HashMap<>();
    metadata.put(
        "uid",
        UUID.nameUUIDFromBytes((kind + "/" + namespace + "/" + name).getBytes(UTF_8)).toString());
    Value.of(json)
        .get("metadata")
        .members()
        .forEach((key, value) -> metadata.put(key, value.json().orElseThrow()));
    metadata.put("namespace", namespace);
    metadata.put("name", name);
    Map<String, Object> object = new HashMap<>(json);
    object.put("apiVersion", typeOf(kind, !namespace.isEmpty()).kind().apiVersion());
    object.put("kind", kind.kind());
    object.put("metadata", metadata);
    objectsOf(kind).put(namespace, name, Value.of(object));
  }

  /**
   * Creates or replaces each object of some YAML or JSON, status included. A namespaced object that
   * names no namespace is in {@code default}. A CustomResourceDefinition also defines its type.
   *
   * @throws IllegalArgumentException if a document is no object, or lacks its kind or its name
   */
  public void apply(String yaml) {
    FakeManifests.read(yaml).forEach(this::put);
  }

  /** Like {@link #apply}, for fabric8's objects. The test brings fabric8. */
  public void add(HasMetadata... objects) {
    FakeManifests.Fabric8.read(objects).forEach(this::put);
  }

  private void put(Value object) {
    ResourceKind kind = FakeManifests.kindOf(object);
    FakeManifests.typesDefinedBy(object).stream()
        .filter(not(types::contains))
        .forEach(this::define);
    boolean namespaced = typeOf(kind, FakeManifests.isLikelyNamespaced(kind)).namespaced();
    Map<String, Object> members = new HashMap<>();
    object.members().forEach((name, member) -> members.put(name, member.json().orElseThrow()));
    put(
        kind,
        namespaced ? object.at("metadata.namespace").scalar().orElse("default") : "",
        object.at("metadata.name").scalar().orElseThrow(),
        members);
  }

  /** Deletes an object, if it is there. */
  public void delete(ResourceKind kind, String namespace, String name) {
    objectsOf(kind).delete(namespace, name);
  }

  /** Makes the cluster unreadable. It can still be changed, but listers do not hear of that. */
  public void fail(PlimsollException cause) {
    failure = Optional.of(cause);
    byKind.values().forEach(FakeObjects::relist);
  }

  /** Makes the cluster readable again, and has every lister list it afresh. */
  public void recover() {
    failure = Optional.empty();
    byKind.values().forEach(FakeObjects::relist);
  }

  /** Returns how many watches are open. */
  public int watches() {
    return byKind.values().stream().mapToInt(FakeObjects::watches).sum();
  }

  @Override
  public String name() {
    return "fake-cluster";
  }

  @Override
  public List<ListerProvider> listers() {
    return List.of(ListerProvider.of(name(), settings -> Optional.of(new Source())));
  }

  /** Returns how often it has been asked for its types or for a watch. */
  int requests() {
    return requests.get();
  }

  /** Replaces each member of each object, but for those that say which object it is. */
  void replaceContent(Object replacement) {
    Set<String> identity = Set.of("apiVersion", "kind", "metadata");
    for (FakeObjects objects : byKind.values()) {
      objects.replaceAll(
          object ->
              Value.of(
                  object.members().entrySet().stream()
                      .collect(
                          toMap(
                              Map.Entry::getKey,
                              member ->
                                  identity.contains(member.getKey())
                                      ? member.getValue().json().orElseThrow()
                                      : replacement))));
    }
  }

  private synchronized ResourceType typeOf(ResourceKind kind, boolean namespaced) {
    for (ResourceType type : types) {
      if (type.kind().anyVersion().equals(kind.anyVersion())) {
        return type;
      }
    }
    String version = kind.version().isEmpty() ? "v1" : kind.version();
    ResourceType type =
        ResourceType.of(
            new ResourceKind(kind.group(), version, kind.kind()),
            kind.kind().toLowerCase(Locale.ROOT) + "s",
            namespaced);
    define(type);
    return type;
  }

  private FakeObjects objectsOf(ResourceKind kind) {
    return byKind.computeIfAbsent(kind.anyVersion(), absent -> new FakeObjects(() -> failure));
  }

  private final class Source implements ListerSource {
    @Override
    public List<ResourceType> types() {
      requests.incrementAndGet();
      failure.ifPresent(
          cause -> {
            throw cause;
          });
      return List.copyOf(types);
    }

    @Override
    public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
      requests.incrementAndGet();
      return objectsOf(kind).watch(sink);
    }
  }
}
