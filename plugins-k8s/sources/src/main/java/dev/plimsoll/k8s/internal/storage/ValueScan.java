package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.formats.codec.ServedObject;
import dev.plimsoll.formats.codec.StoredValueDecoder;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoredValue;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/*
 * One call of readValues. A few threads list, and take this object's monitor to decode an object
 * and pass it on, so the visitor is called by one at a time. Each object is first turned back into
 * what is stored, so that it reads exactly as it would from etcd.
 */
final class ValueScan {
  /** Carries what the visitor threw past the client, which would take it for a broken answer. */
  private static final class VisitorFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final RuntimeException thrown;

    VisitorFailure(RuntimeException thrown) {
      super(thrown);
      this.thrown = thrown;
    }
  }

  private final StorageClient api;
  private final KeyLayout layout;
  private final Predicate<KeyPlace> wanted;
  private final StoredValueDecoder decoder;
  private final Consumer<StoredValue> visitor;
  private boolean ended;

  ValueScan(
      StorageClient api,
      KeyLayout layout,
      Predicate<KeyPlace> wanted,
      Projection fields,
      Consumer<StoredValue> visitor) {
    this.api = api;
    this.layout = layout;
    this.wanted = wanted;
    this.decoder = new StoredValueDecoder(fields);
    this.visitor = visitor;
  }

  /** Returns why each wanted type that was not read in full was not. */
  Map<String, PlimsollException> run() {
    List<StoredType> types = api.types();
    Set<String> namespaces = namespaces();
    Map<String, PlimsollException> leftOut = new TreeMap<>();
    for (StoredType type : api.storedTypes().unsizedTypes()) {
      if (!wantedAmong(type, namespaces).isEmpty()) {
        leftOut.put(type.name(), Gap.AGGREGATED.reason().toFailure());
      }
    }
    try {
      TypeLister.forEach(
          types,
          type -> Map.entry(type.name(), read(type, namespaces)),
          outcome -> outcome.getValue().ifPresent(reason -> leftOut.put(outcome.getKey(), reason)));
      return leftOut;
    } catch (VisitorFailure e) {
      throw e.thrown;
    } finally {
      end();
    }
  }

  /** Whether a type is wanted can be learnt only by asking about each place that it might be in. */
  private Set<String> namespaces() {
    Optional<String> only = api.namespace();
    if (only.isPresent()) {
      return Set.of(only.get());
    }
    Set<String> namespaces = new HashSet<>(api.lister().namespacesSeen());
    namespaces.addAll(List.of("", api.fallbackNamespace()));
    try {
      api.client()
          .getDocument(
              "list namespaces",
              "/api/v1/namespaces",
              ApiClient.JSON,
              Projection.of("items.metadata.name"))
          .get("items")
          .elements()
          .forEach(item -> namespaces.add(item.at("metadata.name").text()));
    } catch (PlimsollException e) {
      System.getLogger(ValueScan.class.getName())
          .log(Level.DEBUG, "going by the namespaces seen so far", e);
    }
    return namespaces;
  }

  private Optional<PlimsollException> read(StoredType type, Set<String> namespaces) {
    List<String> places = wantedAmong(type, namespaces);
    if (places.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> only =
        places.size() == 1 && !places.contains("") ? Optional.of(places.get(0)) : Optional.empty();
    // A list that is made again must not show the visitor an object twice.
    Set<String> seen = new HashSet<>();
    TypeLister.Visitor once =
        (object, revision) -> {
          if (seen.add(object.namespace() + "/" + object.name())) {
            visit(type, object, revision);
          }
        };
    try {
      return TypeLister.retryingIfExpired(() -> api.lister().list(type, only, once))
          .gap()
          .map(gap -> gap.reason().toFailure());
    } catch (PlimsollException e) {
      return Optional.of(e);
    }
  }

  private synchronized List<String> wantedAmong(StoredType type, Set<String> namespaces) {
    return (type.served().namespaced() ? namespaces : Set.of(""))
        .stream()
            .filter(namespace -> wanted.test(layout.place(type.key(namespace, "any"))))
            .toList();
  }

  private synchronized void visit(StoredType type, ServedObject object, long revision)
      throws IOException {
    byte[] key = type.key(object.namespace(), object.name());
    KeyPlace place = layout.place(key);
    try {
      if (!ended && wanted.test(place)) {
        visitor.accept(decoder.decode(key, place, object.stored(), revision));
      }
    } catch (RuntimeException e) {
      throw new VisitorFailure(e);
    }
  }

  private synchronized void end() {
    ended = true;
  }
}
