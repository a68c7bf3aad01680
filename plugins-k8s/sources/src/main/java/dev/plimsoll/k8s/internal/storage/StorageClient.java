package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.Access;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.watch.Discovery;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.toolkit.Threads;
import java.util.List;
import java.util.Optional;

/** The API server as one source reaches it. Making one does no I/O. Thread-safe. */
final class StorageClient {
  private final Settings settings;
  private final ApiClient client;
  private final StoredTypes types;
  private final TypeLister lister;

  StorageClient(Access access, Settings settings, Threads threads) {
    this.settings = settings;
    client = new ApiClient(access, settings.get(Settings.REQUEST_TIMEOUT));
    types = new StoredTypes(client, new Discovery(client, settings.get(Settings.FOLLOW), threads));
    lister = new TypeLister(client, this::fallbackNamespace);
  }

  Settings settings() {
    return settings;
  }

  ApiClient client() {
    return client;
  }

  StoredTypes storedTypes() {
    return types;
  }

  TypeLister lister() {
    return lister;
  }

  /** Returns the namespace to try for a type that may not be listed in all of them. */
  String fallbackNamespace() {
    return settings.find(KubernetesSettings.FALLBACK_NAMESPACE).orElseGet(client::ownNamespace);
  }

  /** Returns the one namespace that the settings ask for, if they ask for one. */
  Optional<String> namespace() {
    return settings
        .find(KubernetesSettings.NAMESPACE)
        .or(
            () ->
                settings.get(KubernetesSettings.OWN_NAMESPACE)
                    ? Optional.of(client.ownNamespace())
                    : Optional.empty());
  }

  /** Returns the types to read, which in one namespace are those that have namespaces. */
  List<StoredType> types() {
    boolean everywhere = namespace().isEmpty();
    return types.current().stream()
        .filter(type -> everywhere || type.served().namespaced())
        .toList();
  }
}
