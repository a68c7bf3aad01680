package dev.plimsoll.k8s.internal.server;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.internal.KnownType;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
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

/** Which types the server has, from its aggregated discovery. Thread-safe. */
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
  private static final Duration FRESH = Duration.ofSeconds(2);

  /** The groups that are down are served by an extension server that does not answer. */
  private record Catalogue(
      List<KnownType> types,
      Map<ResourceKind, KnownType> byKind,
      Set<String> groupsDown,
      long takenAt) {}

  private final ApiClient client;
  private final boolean follow;
  private volatile @Nullable Catalogue catalogue;
  private @Nullable PlimsollException failure;
  private long failedAt;

  public Discovery(ApiClient client, boolean follow) {
    this.client = client;
    this.follow = follow;
  }

  public List<KnownType> types() {
    return recent().types;
  }

  /** Asks the server again only for a type that was not there. */
  Optional<KnownType> type(ResourceKind kind) {
    return Optional.ofNullable(catalogue)
        .map(known -> known.byKind.get(kind))
        .or(() -> recentType(kind));
  }

  Optional<KnownType> recentType(ResourceKind kind) {
    Catalogue recent = recent();
    KnownType type = recent.byKind.get(kind);
    if (type == null && recent.groupsDown.contains(kind.group())) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          "the server behind " + kind.group() + " does not answer");
    }
    return Optional.ofNullable(type);
  }

  /** Those who waited for a failure share it, rather than each wait or log in again. */
  private synchronized Catalogue recent() {
    if (failure != null && System.nanoTime() - failedAt < FRESH.toNanos() / 2) {
      throw new PlimsollException(failure.code(), failure.getMessage(), failure);
    }
    try {
      return refreshed();
    } catch (PlimsollException e) {
      // One caller's interruption says nothing of the server.
      failure = Thread.currentThread().isInterrupted() ? null : e;
      failedAt = System.nanoTime();
      throw e;
    }
  }

  private Catalogue refreshed() {
    Catalogue known = catalogue;
    if (known == null || (follow && System.nanoTime() - known.takenAt > FRESH.toNanos())) {
      List<KnownType> types = new ArrayList<>();
      Set<String> down = new HashSet<>();
      Stream.of("/api", "/apis")
          .flatMap(path -> groups(path).stream())
          .forEach(group -> read(group, types, down));
      known = new Catalogue(List.copyOf(types), KnownType.index(types), down, System.nanoTime());
      catalogue = known;
    }
    return known;
  }

  private List<Value> groups(String path) {
    Value list = client.getDocument("discover the API's types", path, ACCEPT, Projection.ALL);
    if (!list.get("kind").text().equals("APIGroupDiscoveryList")) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          "the server has no aggregated discovery; Kubernetes 1.27 or later is needed");
    }
    return list.get("items").elements();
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
