package dev.plimsoll.k8s;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.Access;
import dev.plimsoll.k8s.internal.client.ApiSession;
import dev.plimsoll.k8s.internal.files.FileSource;
import dev.plimsoll.k8s.internal.files.HostObjects;
import dev.plimsoll.k8s.internal.preview.PreviewSource;
import dev.plimsoll.k8s.internal.storage.ApiStorageSource;
import dev.plimsoll.k8s.internal.watch.ServerSource;
import dev.plimsoll.k8s.internal.watch.SharedInformer;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import dev.plimsoll.toolkit.Feature;
import dev.plimsoll.toolkit.PerHost;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Listers from an API server ({@code kubernetes}) or from dumps and manifests ({@code files}), with
 * every Kubernetes feature that is on the class path. With {@code kubernetes.storage} set, it also
 * works out storage statistics from the API server.
 */
public final class KubernetesPlugin implements Plugin {
  private final Function<Settings, Optional<Access>> access;
  private final Optional<KubernetesSerialization> serialization;
  private final List<SharedInformer> informers;
  private final PerHost<ApiSession> sessions = new PerHost<>();

  /** Creates the plugin that finds its cluster in the settings. It opens nothing. */
  public KubernetesPlugin() {
    this(Access::in, Optional.empty(), List.of());
  }

  private KubernetesPlugin(
      Function<Settings, Optional<Access>> access,
      Optional<KubernetesSerialization> serialization,
      List<SharedInformer> informers) {
    this.serialization = serialization;
    this.access = access;
    this.informers = informers;
  }

  /**
   * Returns the plugin that sends its requests through a host's client, and never closes it. The
   * settings for a kubeconfig, a service account, impersonation and a proxy are then not read.
   */
  public static KubernetesPlugin withClient(KubernetesClient client) {
    return given(
        Access.through(requireNonNull(client)), Optional.of(client.getKubernetesSerialization()));
  }

  /**
   * Returns the plugin that makes its own connections with a host's address and credentials. A
   * token is read from it at each request, but never renewed, and is sent only over TLS. The
   * settings for a kubeconfig, a service account, impersonation and a proxy are then not read.
   */
  public static KubernetesPlugin withConfig(Config config) {
    return given(Access.with(requireNonNull(config)), Optional.empty());
  }

  private static KubernetesPlugin given(
      Access access, Optional<KubernetesSerialization> serialization) {
    return new KubernetesPlugin(settings -> Optional.of(access), serialization, List.of());
  }

  /**
   * Returns a copy that reads these informers' types from them, and neither lists nor watches
   * those. The host starts and stops them. Each must have every object of its type, whole, in all
   * namespaces or in {@code kubernetes.namespace}: a selector on an informer cannot be seen.
   *
   * <pre>{@code
   * builder.plugin(KubernetesPlugin.withClient(client).sharing(pods, replicaSets));
   * }</pre>
   *
   * @throws IllegalArgumentException if an informer's class names no type, as a generic one's does
   *     not
   */
  public KubernetesPlugin sharing(SharedIndexInformer<?>... shared) {
    KubernetesPlugin plugin = this;
    for (SharedIndexInformer<?> informer : shared) {
      Class<?> type = informer.getApiTypeClass();
      String version = HasMetadata.getVersion(type);
      if (version == null || !HasMetadata.class.isAssignableFrom(type)) {
        throw new IllegalArgumentException(
            type.getSimpleName() + " names no type; use sharing(kind, informer)");
      }
      @SuppressWarnings("unchecked") // Its class has just been checked.
      SharedIndexInformer<HasMetadata> typed = (SharedIndexInformer<HasMetadata>) informer;
      String group = requireNonNullElse(HasMetadata.getGroup(type), "");
      plugin = plugin.sharing(new ResourceKind(group, version, HasMetadata.getKind(type)), typed);
    }
    return plugin;
  }

  /**
   * Like {@link #sharing(SharedIndexInformer...)}, for an informer of generic resources.
   *
   * @param kind with the version that the informer lists
   */
  public KubernetesPlugin sharing(
      ResourceKind kind, SharedIndexInformer<? extends HasMetadata> informer) {
    if (kind.version().isEmpty()) {
      throw new IllegalArgumentException("name the version of " + kind + " that the informer has");
    }
    SharedInformer added =
        new SharedInformer(
            kind, requireNonNull(informer), serialization.orElseGet(KubernetesSerialization::new));
    return new KubernetesPlugin(
        access, serialization, Stream.concat(informers.stream(), Stream.of(added)).toList());
  }

  /**
   * Returns an object to ask about, with the API server's defaults that change an answer, such as a
   * request from a limit. It never throws: what is wrong becomes the reason for no answer.
   *
   * <pre>{@code
   * GivenObject pod = KubernetesPlugin.objectOf(request.getObject());
   * plimsoll.given(pod).resolve(new AutoscalerOf(pod.ref()));
   * }</pre>
   *
   * @param object a fabric8 object, JSON as bytes or as a string, a map, or a tree of the Jackson
   *     that fabric8 uses
   */
  public static GivenObject objectOf(@Nullable Object object) {
    return HostObjects.read(object);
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
        ListerProvider.of(
            "kubernetes",
            settings -> session(settings).map(session -> new ServerSource(session, informers)));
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
