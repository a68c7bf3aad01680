package dev.plimsoll.k8s.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.client.Discovery;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds the types that are in the cluster's etcd, each at the version that is stored. Thread-safe.
 */
final class StoredTypes {
  /** The first is made up for each request, and the second is a view of the core group's events. */
  private static final Set<String> NOT_STORED = Set.of("componentstatuses", "events.events.k8s.io");

  private final ApiClient client;
  private final Discovery discovery;
  private List<ApiType> served = List.of();
  private List<StoredType> stored = List.of();
  private volatile Set<String> unsized = Set.of();

  StoredTypes(ApiClient client, Discovery discovery) {
    this.client = client;
    this.discovery = discovery;
  }

  synchronized List<StoredType> current() {
    List<ApiType> discovered = discovery.currentTypes();
    if (!discovered.equals(served)) {
      Optional<Set<String>> apiVersions = aggregatedApis();
      // Nothing else tells them apart, so without those only the ones that most clusters have are
      // recognised.
      Predicate<ResourceKind> aggregated =
          kind ->
              apiVersions
                  .map(known -> known.contains(kind.apiVersion()))
                  .orElse(kind.group().endsWith("metrics.k8s.io"));
      unsized =
          apiVersions.orElse(Set.of()).stream()
              .map(apiVersion -> apiVersion.replaceFirst("/.*", ""))
              .filter(group -> group.endsWith(".openshift.io"))
              .collect(toSet());
      Map<String, Value> groupVersions = new HashMap<>();
      stored =
          discovered.stream()
              .filter(type -> !NOT_STORED.contains(type.name()) && !aggregated.test(type.kind()))
              .collect(groupingBy(ApiType::name, LinkedHashMap::new, Collectors.toList()))
              .values()
              .stream()
              .map(versions -> StoredType.of(storedAmong(versions, groupVersions)))
              .toList();
      served = discovered;
    }
    return stored;
  }

  /**
   * Returns the groups that OpenShift's own API servers keep in this etcd, as of the last look at
   * the types. What they serve is partly views of other objects, so its size is not that of what is
   * stored.
   */
  Set<String> unsizedGroups() {
    return unsized;
  }

  /** Returns the types of the {@link #unsizedGroups}. */
  synchronized List<StoredType> unsizedTypes() {
    return served.stream()
        .filter(type -> unsized.contains(type.kind().group()))
        .map(StoredType::of)
        .toList();
  }

  /** Returns the API versions that another server answers for, unless the user may not know. */
  private Optional<Set<String>> aggregatedApis() {
    try {
      return Optional.of(
          client
              .getDocument(
                  "list apiservices",
                  "/apis/apiregistration.k8s.io/v1/apiservices",
                  ApiClient.JSON,
                  Projection.of("items.spec"))
              .get("items")
              .elements()
              .stream()
              .map(item -> item.get("spec"))
              .filter(spec -> spec.get("service").isPresent())
              .map(spec -> spec.get("group").text() + "/" + spec.get("version").text())
              .collect(toSet()));
    } catch (PlimsollException e) {
      return Optional.empty();
    }
  }

  /**
   * Listing the stored version gives its size, and needs no conversion webhook. Discovery names it
   * to any user, but only by a hash. If none matches, the preferred version stands in.
   */
  private ApiType storedAmong(List<ApiType> versions, Map<String, Value> groupVersions) {
    ApiType preferred = versions.get(0);
    if (versions.size() == 1) {
      return preferred;
    }
    Set<String> hashes =
        groupVersions
            .computeIfAbsent(preferred.kind().apiVersion(), this::resourcesOf)
            .elements()
            .stream()
            .filter(resource -> resource.get("name").text().equals(preferred.plural()))
            .map(resource -> resource.get("storageVersionHash").text())
            .collect(toSet());
    return versions.stream()
        .filter(type -> hashes.contains(hashOf(type.kind())))
        .findFirst()
        .orElse(preferred);
  }

  private Value resourcesOf(String apiVersion) {
    try {
      return client
          .getDocument(
              "discover " + apiVersion,
              "/apis/" + apiVersion,
              ApiClient.JSON,
              Projection.of("resources"))
          .get("resources");
    } catch (PlimsollException e) {
      return Value.of(null);
    }
  }

  private static String hashOf(ResourceKind kind) {
    try {
      String name = kind.group() + "/" + kind.version() + "/" + kind.kind();
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8));
      return Base64.getEncoder().encodeToString(Arrays.copyOf(digest, 8));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
