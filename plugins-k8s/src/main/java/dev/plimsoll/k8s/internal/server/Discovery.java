package dev.plimsoll.k8s.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.internal.KnownType;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which types the server has, from its aggregated discovery. Each request after the first carries
 * the last answer's tag, so the server sends nothing unless a type has come or gone. Thread-safe.
 */
public final class Discovery {
  private static final String ACCEPT =
      Stream.of("v2", "v2beta1")
          .map(
              version ->
                  ApiClient.JSON
                      + ";g=apidiscovery.k8s.io;v="
                      + version
                      + ";as=APIGroupDiscoveryList")
          .collect(joining(",", "", "," + ApiClient.JSON));

  /** What was read this recently is not asked for again. */
  static final Duration RECENT = Duration.ofSeconds(2);

  /** Those who waited for a failure share it, rather than each wait or log in again. */
  private static final Duration FAILURE_SHARED = Duration.ofSeconds(1);

  /** The groups that are down are served by an extension server that does not answer. */
  private record Catalogue(
      List<KnownType> types,
      Map<ResourceKind, KnownType> byKind,
      Set<String> groupsDown,
      String tag) {}

  private final ApiClient client;
  private final boolean follow;
  private final Endpoint core = new Endpoint("/api");
  private final Endpoint groups = new Endpoint("/apis");

  public Discovery(ApiClient client, boolean follow) {
    this.client = client;
    this.follow = follow;
  }

  public List<KnownType> types() {
    return Stream.of(core, groups)
        .flatMap(endpoint -> endpoint.read(RECENT).types.stream())
        .toList();
  }

  /** Asks the server again only for a type that was not there. */
  Optional<KnownType> type(ResourceKind kind) {
    return Optional.ofNullable(endpointOf(kind).catalogue)
        .map(known -> known.byKind.get(kind))
        .or(() -> type(kind, RECENT));
  }

  /** Asks the server again unless it was asked within this time. */
  Optional<KnownType> type(ResourceKind kind, Duration mostAge) {
    Catalogue recent = endpointOf(kind).read(mostAge);
    KnownType type = recent.byKind.get(kind);
    if (type == null && recent.groupsDown.contains(kind.group())) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          "the server behind " + kind.group() + " does not answer");
    }
    return Optional.ofNullable(type);
  }

  private Endpoint endpointOf(ResourceKind kind) {
    return kind.group().isEmpty() ? core : groups;
  }

  /** One of discovery's two documents. One thread at a time asks for it, and the rest wait. */
  private final class Endpoint {
    private final String path;
    private volatile @Nullable Catalogue catalogue;
    private @Nullable PlimsollException failure;
    private long askedAt;

    Endpoint(String path) {
      this.path = path;
    }

    synchronized Catalogue read(Duration mostAge) {
      Duration age = Duration.ofNanos(System.nanoTime() - askedAt);
      Catalogue known = catalogue;
      if (failure != null && age.compareTo(FAILURE_SHARED) < 0) {
        throw new PlimsollException(failure.code(), failure.getMessage(), failure.getCause());
      }
      if (failure == null && known != null && (!follow || age.compareTo(mostAge) < 0)) {
        return known;
      }
      try {
        known =
            client
                .getIfChanged(
                    "discover the API's types", path, ACCEPT, known == null ? "" : known.tag)
                .map(Discovery::catalogue)
                .orElse(known);
        catalogue = known;
        failure = null;
        askedAt = System.nanoTime();
        return requireNonNull(known);
      } catch (PlimsollException e) {
        // One caller's interruption says nothing of the server.
        if (!Thread.currentThread().isInterrupted()) {
          failure = e;
          askedAt = System.nanoTime();
        }
        throw e;
      }
    }
  }

  private static Catalogue catalogue(ApiClient.Tagged answer) {
    if (!answer.document().get("kind").text().equals("APIGroupDiscoveryList")) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          "the server has no aggregated discovery; Kubernetes 1.27 or later is needed");
    }
    List<KnownType> types = new ArrayList<>();
    Set<String> down = new HashSet<>();
    answer.document().get("items").elements().forEach(group -> read(group, types, down));
    return new Catalogue(List.copyOf(types), KnownType.index(types), down, answer.tag());
  }

  /** Versions come in order of preference. */
  private static void read(Value group, List<KnownType> types, Set<String> down) {
    String name = group.at("metadata.name").text();
    for (Value version : group.get("versions").elements()) {
      if (version.get("freshness").text().equals("Stale")) {
        down.add(name);
      }
      for (Value resource : version.get("resources").elements()) {
        List<String> verbs = texts(resource.get("verbs"));
        if (verbs.contains("list")) {
          types.add(
              new KnownType(
                  new ResourceKind(
                      name, version.get("version").text(), resource.at("responseKind.kind").text()),
                  resource.get("resource").text(),
                  resource.get("scope").text().equals("Namespaced"),
                  resource.get("subresources").elements().stream()
                      .anyMatch(sub -> sub.get("subresource").text().equals("scale")),
                  Stream.concat(
                          Stream.of(resource.get("singularResource").text()),
                          texts(resource.get("shortNames")).stream())
                      .toList(),
                  verbs.contains("watch")));
        }
      }
    }
  }

  private static List<String> texts(Value array) {
    return array.elements().stream().map(Value::text).toList();
  }
}
