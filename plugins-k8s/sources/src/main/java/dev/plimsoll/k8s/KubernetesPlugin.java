package dev.plimsoll.k8s;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.Access;
import dev.plimsoll.k8s.internal.client.ApiSession;
import dev.plimsoll.k8s.internal.files.FileSource;
import dev.plimsoll.k8s.internal.preview.PreviewSource;
import dev.plimsoll.k8s.internal.storage.ApiStorageSource;
import dev.plimsoll.k8s.internal.watch.ServerSource;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import dev.plimsoll.toolkit.Feature;
import dev.plimsoll.toolkit.PerHost;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Listers from an API server ({@code kubernetes}) or from dumps and manifests ({@code files}), with
 * every Kubernetes feature that is on the class path. With {@code kubernetes.storage} set, it also
 * works out storage statistics from the API server.
 */
public final class KubernetesPlugin implements Plugin {
  private final Function<Settings, Optional<Access>> access;
  private final PerHost<ApiSession> sessions = new PerHost<>();

  /** Creates the plugin that finds its cluster in the settings. It opens nothing. */
  public KubernetesPlugin() {
    this(Access::in);
  }

  private KubernetesPlugin(Function<Settings, Optional<Access>> access) {
    this.access = access;
  }

  /**
   * Returns the plugin that sends its requests through a host's client, and never closes it. The
   * settings for a kubeconfig, a service account, impersonation and a proxy are then not read.
   */
  public static KubernetesPlugin withClient(KubernetesClient client) {
    return given(Access.through(requireNonNull(client)));
  }

  /**
   * Returns the plugin that makes its own connections with a host's address and credentials. A
   * token is read from it at each request, but never renewed, and is sent only over TLS. The
   * settings for a kubeconfig, a service account, impersonation and a proxy are then not read.
   */
  public static KubernetesPlugin withConfig(Config config) {
    return given(Access.with(requireNonNull(config)));
  }

  private static KubernetesPlugin given(Access access) {
    return new KubernetesPlugin(settings -> Optional.of(access));
  }

  @Override
  public String name() {
    return "kubernetes";
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.concat(KubernetesSettings.ALL.stream(), FileSource.SETTINGS.stream()).toList();
  }

  @Override
  public List<StorageStatsProvider> storageStats() {
    return List.of(ApiStorageSource.provider(this::session));
  }

  @Override
  public List<ListerProvider> listers() {
    ListerProvider server =
        ListerProvider.of("kubernetes", settings -> session(settings).map(ServerSource::new));
    return Stream.concat(Stream.of(server), FileSource.providers(PreviewSource::new).stream())
        .toList();
  }

  @Override
  public List<Plugin> includes() {
    return Feature.installed();
  }

  private Optional<ApiSession> session(Settings settings) {
    return access
        .apply(settings)
        .map(found -> sessions.of(settings, () -> new ApiSession(found, settings)));
  }
}
