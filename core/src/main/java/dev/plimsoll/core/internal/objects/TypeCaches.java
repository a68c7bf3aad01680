package dev.plimsoll.core.internal.objects;

import static java.util.Comparator.comparing;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Projection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/*
 * The cache of a whole type, and those of the slices that have been read in its place.
 *
 * Any thread may ask. It chooses a cache under this object's monitor, and waits for the source
 * outside it. Each slice is a consistent list, but no two are from one moment, just as no two types
 * are. Once the whole type has been asked for, it answers everything.
 */
final class TypeCaches implements AutoCloseable {
  /** After this many slices within a namespace, all of the namespace is read. */
  private static final int MOST_IN_NAMESPACE = 4;

  /** After this many slices, the whole type is read. */
  private static final int MOST_SLICES = 32;

  private final TypeCache whole;
  private final Function<Slice, TypeCache> newCache;
  private final Map<Slice, TypeCache> slices = new LinkedHashMap<>();
  private Projection declared = Projection.NONE;
  private boolean closed;

  TypeCaches(TypeCache whole, Function<Slice, TypeCache> newCache) {
    this.whole = whole;
    this.newCache = newCache;
  }

  TypeCache whole() {
    return whole;
  }

  synchronized Projection declared() {
    return declared;
  }

  synchronized void declare(Projection fields) {
    declared = declared.and(fields);
    whole.declare(fields);
  }

  /**
   * Returns a cache that has all of a slice with these fields, or nothing if the whole type is to
   * be read. That is also what follows a failure: a server may not know a field selector, and if it
   * fails in any case, the reader hears of it in the same words whatever was asked.
   *
   * @param confined whether the source reads only one namespace, which is then the whole
   */
  Optional<TypeCache> awaitSlice(Slice wanted, boolean confined, Projection fields) {
    Optional<TypeCache> chosen = choose(wanted, confined, fields);
    try {
      chosen.ifPresent(cache -> cache.await(fields));
      return chosen;
    } catch (PlimsollException e) {
      return Optional.empty();
    }
  }

  private synchronized Optional<TypeCache> choose(
      Slice wanted, boolean confined, Projection fields) {
    if (closed || whole.status().isPresent()) {
      return Optional.empty();
    }
    declare(fields);
    Optional<TypeCache> chosen = known(wanted).or(() -> add(wanted, confined));
    chosen.ifPresent(cache -> cache.declare(declared));
    return chosen;
  }

  private Optional<TypeCache> known(Slice wanted) {
    return Optional.ofNullable(slices.get(Slice.ofNamespace(wanted.namespace())))
        .or(() -> Optional.ofNullable(slices.get(wanted)))
        .or(() -> wanted.name().flatMap(name -> holderOf(wanted.namespace(), name)));
  }

  /** A pod that came with the others of its node needs no request of its own. */
  private Optional<TypeCache> holderOf(String namespace, String name) {
    return slices.values().stream()
        .filter(cache -> cache.read(table -> table.get(namespace, name) != null))
        .findFirst();
  }

  private Optional<TypeCache> add(Slice wanted, boolean confined) {
    String namespace = wanted.namespace();
    long siblings =
        slices.keySet().stream().filter(slice -> slice.namespace().equals(namespace)).count();
    Slice slice = siblings < MOST_IN_NAMESPACE ? wanted : Slice.ofNamespace(namespace);
    boolean isWhole = slice.fieldSelector().isEmpty() && (confined || namespace.isEmpty());
    return isWhole || slices.size() == MOST_SLICES
        ? Optional.empty()
        : Optional.of(slices.computeIfAbsent(slice, newCache));
  }

  /** A type has one status: that of the whole, or else that of a slice that is not current. */
  synchronized Optional<SourceStatus> status() {
    return whole
        .status()
        .or(
            () ->
                slices.values().stream()
                    .flatMap(cache -> cache.status().stream())
                    .min(comparing(status -> status.state() == SourceStatus.State.SYNCED)));
  }

  @Override
  public void close() {
    whole.close();
    seal().forEach(TypeCache::close);
  }

  private synchronized List<TypeCache> seal() {
    closed = true;
    return List.copyOf(slices.values());
  }
}
