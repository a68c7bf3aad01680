package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Subscription;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The given objects of one type, which never change.
 *
 * @param byName by namespace and name
 * @param indexes each built when it is first used
 */
record GivenLister(
    Map<List<String>, TreeObject> byName,
    Map<Index<?>, Map<Object, List<KubeObject>>> indexes,
    Projection fields)
    implements Lister {
  private static final Index<String> NAMESPACE = object -> List.of(object.namespace());

  GivenLister() {
    this(new HashMap<>(), new ConcurrentHashMap<>(), Projection.NONE);
  }

  /** Adds an object, before any is read. */
  void add(TreeObject object) {
    byName.put(List.of(object.namespace(), object.name()), object);
  }

  /** Returns the same objects, as the lister that has this need is to see them. */
  GivenLister showing(Scope.Need need) {
    if (need.only().isEmpty()) {
      return new GivenLister(byName, indexes, need.fields());
    }
    String namespace = need.only().get(0);
    GivenLister named = new GivenLister(new HashMap<>(), new ConcurrentHashMap<>(), need.fields());
    byName.values().stream()
        .filter(object -> object.name().equals(need.only().get(1)))
        .filter(object -> namespace.isEmpty() || object.namespace().equals(namespace))
        .forEach(named::add);
    return named;
  }

  @Override
  public Lister start() {
    return this;
  }

  @Override
  public SourceStatus status() {
    return new SourceStatus("given", SourceStatus.State.SYNCED, "");
  }

  @Override
  public Optional<KubeObject> get(String namespace, String name) {
    TreeObject found = byName.get(List.of(namespace, name));
    if (found == null) {
      found = byName.get(List.of("", name));
    }
    return found == null ? Optional.empty() : Optional.of(found.showing(fields));
  }

  @Override
  public List<KubeObject> all() {
    return NameOrder.sorted(
        byName.values().stream().map(object -> object.showing(fields)).toArray(KubeObject[]::new));
  }

  @Override
  public List<KubeObject> select(String namespace, LabelSelector selector) {
    return by(NAMESPACE, namespace).stream()
        .filter(object -> selector.matches(object.labels()))
        .toList();
  }

  @Override
  public <K> List<KubeObject> by(Index<K> index, K key) {
    return Collections.unmodifiableList(
        indexes
            .computeIfAbsent(new DeclaredIndex<>(index, fields), first -> build(index))
            .getOrDefault(key, List.of()));
  }

  private Map<Object, List<KubeObject>> build(Index<?> index) {
    Map<Object, List<KubeObject>> byKey = new HashMap<>();
    for (KubeObject object : all()) {
      try {
        for (Object key : Set.copyOf(index.keys(object))) {
          byKey.computeIfAbsent(key, first -> new ArrayList<>()).add(object);
        }
      } catch (MalformedException e) {
        // Such an object is under no key.
      }
    }
    return byKey;
  }

  @Override
  public <K> int count(Index<K> index, K key) {
    return by(index, key).size();
  }

  @Override
  public Subscription listen(Listener listener) {
    all().forEach(listener::created);
    return () -> {};
  }
}
