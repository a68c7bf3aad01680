package dev.plimsoll.k8s.internal.client;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Which types the server has, from its aggregated discovery. Each request after the first carries
 * the last answer's tag, so the server sends nothing unless a type has come or gone. Thread-safe.
 */
public final class Discovery {
  /** What was read this recently is not asked for again. */
  public static final Duration RECENT = CachedDocument.RECENT;

  private static final String ACCEPT =
      Stream.of("v2", "v2beta1")
          .map(
              version ->
                  ApiClient.JSON
                      + ";g=apidiscovery.k8s.io;v="
                      + version
                      + ";as=APIGroupDiscoveryList")
          .collect(joining(",", "", "," + ApiClient.JSON));

  /** The groups that are down are served by an extension server that does not answer. */
  private record Catalogue(
      List<ApiType> types, Map<ResourceKind, ApiType> byKind, Set<String> groupsDown, String tag) {}

  private final ApiClient client;
  private final CachedDocument<Catalogue> core;
  private final CachedDocument<Catalogue> groups;

  Discovery(ApiClient client, boolean follow, Threads threads) {
    this.client = client;
    core = new CachedDocument<>(last -> request("/api", last), follow, threads);
    groups = new CachedDocument<>(last -> request("/apis", last), follow, threads);
  }

  /** Returns the types that the server has now, or throws if it cannot be asked. */
  public List<ApiType> currentTypes() {
    return typesIn(document -> document.read(CachedDocument.RECENT));
  }

  /** Returns the types promptly: the last that were known, if the server does not answer. */
  public List<ApiType> types() {
    return typesIn(CachedDocument::readOrLast);
  }

  private List<ApiType> typesIn(Function<CachedDocument<Catalogue>, Catalogue> read) {
    return Stream.of(core, groups).map(read).flatMap(found -> found.types.stream()).toList();
  }

  /** Like {@link #types}, and asks the server again only for a type that was not there. */
  public Optional<ApiType> type(ResourceKind kind) {
    CachedDocument<Catalogue> document = documentOf(kind);
    return document
        .peek()
        .map(known -> known.byKind.get(kind))
        .or(() -> find(kind, document.readOrLast()));
  }

  /** Asks the server again unless it was asked within this time, and throws if that fails. */
  public Optional<ApiType> currentType(ResourceKind kind, Duration mostAge) {
    return find(kind, documentOf(kind).read(mostAge));
  }

  private static Optional<ApiType> find(ResourceKind kind, Catalogue catalogue) {
    ApiType type = catalogue.byKind.get(kind);
    if (type == null && catalogue.groupsDown.contains(kind.group())) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          "the server behind " + kind.group() + " does not answer");
    }
    return Optional.ofNullable(type);
  }

  private CachedDocument<Catalogue> documentOf(ResourceKind kind) {
    return kind.group().isEmpty() ? core : groups;
  }

  private Catalogue request(String path, Optional<Catalogue> last) {
    return client
        .getIfChanged("discover the API's types", path, ACCEPT, last.map(Catalogue::tag).orElse(""))
        .map(Discovery::catalogue)
        .or(() -> last)
        .orElseThrow();
  }

  private static Catalogue catalogue(ApiClient.Tagged answer) {
    if (!answer.document().get("kind").text().equals("APIGroupDiscoveryList")) {
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE,
          "the server has no aggregated discovery; Kubernetes 1.27 or later is needed");
    }
    List<ApiType> types = new ArrayList<>();
    Set<String> down = new HashSet<>();
    answer.document().get("items").elements().forEach(group -> read(group, types, down));
    return new Catalogue(List.copyOf(types), ApiType.index(types), down, answer.tag());
  }

  /** Versions come in order of preference. */
  private static void read(Value group, List<ApiType> types, Set<String> down) {
    String name = group.at("metadata.name").text();
    for (Value version : group.get("versions").elements()) {
      if (version.get("freshness").text().equals("Stale")) {
        down.add(name);
      }
      for (Value resource : version.get("resources").elements()) {
        List<String> verbs = texts(resource.get("verbs"));
        if (verbs.contains("list")) {
          types.add(
              new ApiType(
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
