package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.client.ApiSession;
import dev.plimsoll.spi.Settings;
import java.util.List;
import java.util.Optional;

/** The API server as one source reaches it. Making one does no I/O. Thread-safe. */
final class StorageClient {
  private final ApiSession session;
  private final StoredTypes types;
  private final TypeLister lister;

  StorageClient(ApiSession session) {
    this.session = session;
    types = new StoredTypes(session.client(), session.discovery());
    lister = new TypeLister(session.client(), this::fallbackNamespace);
  }

  Settings settings() {
    return session.settings();
  }

  ApiClient client() {
    return session.client();
  }

  StoredTypes storedTypes() {
    return types;
  }

  TypeLister lister() {
    return lister;
  }

  /** Returns the namespace to try for a type that may not be listed in all of them. */
  String fallbackNamespace() {
    return session.fallbackNamespace();
  }

  /** Returns the one namespace that the settings ask for, if they ask for one. */
  Optional<String> namespace() {
    return session.namespace();
  }

  /** Returns the types to read, which in one namespace are those that have namespaces. */
  List<StoredType> types() {
    boolean everywhere = namespace().isEmpty();
    return types.current().stream()
        .filter(type -> everywhere || type.served().namespaced())
        .toList();
  }
}
