package dev.plimsoll.k8s.internal.client;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One host's login, connections and discovery, which its storage and lister sources share. Making
 * one does no I/O. It ends when the last source that joined it has left. Thread-safe.
 */
public final class ApiSession {
  /**
   * The rules that differ by version ask for this with each answer, so it is kept as discovery is.
   */
  private static final String VERSION = "/version";

  private final Settings settings;
  private final ApiClient client;
  private final Threads threads = Threads.pool("kubernetes");
  private final Discovery discovery;
  private final CachedDocument<Value> version;
  private final CachedDocument<Optional<String>> narrowed;
  private final Set<Object> members = ConcurrentHashMap.newKeySet();

  public ApiSession(Access access, Settings settings) {
    this.settings = settings;
    client = new ApiClient(access, settings.get(Settings.REQUEST_TIMEOUT));
    boolean follow = settings.get(Settings.FOLLOW);
    discovery = new Discovery(client, follow, threads);
    narrowed = new CachedDocument<>(last -> narrowIfDenied(), false, threads);
    version = new CachedDocument<>(last -> get(VERSION, Projection.ALL), follow, threads);
  }

  /** Keeps the session open until the result is closed. */
  public Subscription join() {
    Object member = new Object();
    members.add(member);
    return () -> {
      if (members.remove(member) && members.isEmpty()) {
        threads.close();
        client.close();
      }
    };
  }

  public Settings settings() {
    return settings;
  }

  public ApiClient client() {
    return client;
  }

  public Discovery discovery() {
    return discovery;
  }

  /** Returns the one namespace that the settings ask for, if they ask for one. */
  public Optional<String> namespace() {
    Optional<String> named = settings.find(KubernetesSettings.NAMESPACE);
    return named.isEmpty() && settings.get(KubernetesSettings.OWN_NAMESPACE)
        ? Optional.of(client.ownNamespace())
        : named.isEmpty() && settings.get(KubernetesSettings.NARROW)
            ? narrowed.readOrLast()
            : named;
  }

  /** Returns the namespace to try for a type that may not be listed in all of them. */
  public String fallbackNamespace() {
    return settings.find(KubernetesSettings.FALLBACK_NAMESPACE).orElseGet(client::ownNamespace);
  }

  /** Any other failure is met again, and reported, by whoever lists the pods. */
  private Optional<String> narrowIfDenied() {
    try {
      get("/api/v1/pods?limit=1", Projection.NONE);
      return Optional.empty();
    } catch (PlimsollException e) {
      return e.code() == PlimsollException.Code.DENIED
          ? Optional.of(fallbackNamespace())
          : Optional.empty();
    }
  }

  /** Returns the document at a path. */
  public Value fetch(String path, Projection fields) {
    return path.equals(VERSION) ? version.readOrLast() : get(path, fields);
  }

  /** Sets about learning the server's version, to have it when the server falls silent. */
  public void prefetchVersion() {
    version.prefetch();
  }

  private Value get(String path, Projection fields) {
    return client.getDocument("get " + path, path, ApiClient.JSON, fields);
  }
}
