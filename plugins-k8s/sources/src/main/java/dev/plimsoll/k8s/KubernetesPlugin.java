package dev.plimsoll.k8s;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.api.k8s.DrainOf;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.PendingPods;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.autoscaling.VpaGraph;
import dev.plimsoll.k8s.internal.client.Access;
import dev.plimsoll.k8s.internal.feed.Relations;
import dev.plimsoll.k8s.internal.files.FileSource;
import dev.plimsoll.k8s.internal.node.NodeSummaryResolver;
import dev.plimsoll.k8s.internal.node.UsageSource;
import dev.plimsoll.k8s.internal.preview.PreviewSource;
import dev.plimsoll.k8s.internal.scheduling.DrainResolver;
import dev.plimsoll.k8s.internal.scheduling.PendingResolver;
import dev.plimsoll.k8s.internal.server.ServerSource;
import dev.plimsoll.k8s.internal.storage.ApiStorageSource;
import dev.plimsoll.k8s.internal.vpa.katalyst.KatalystResolvers;
import dev.plimsoll.k8s.internal.vpa.kubernetes.Thresholds;
import dev.plimsoll.k8s.internal.workload.OwnersResolver;
import dev.plimsoll.k8s.internal.workload.PodsResolver;
import dev.plimsoll.k8s.internal.workload.ReplicasResolver;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Listers from an API server ({@code kubernetes}) or from dumps and manifests ({@code files}), and
 * a resolver for each question in {@code dev.plimsoll.api.k8s}. With {@code kubernetes.storage}
 * set, it also works out storage statistics from the API server.
 */
public final class KubernetesPlugin implements Plugin {
  private final Function<Settings, Optional<Access>> access;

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
    return Stream.of(
            KubernetesSettings.ALL,
            FileSource.SETTINGS,
            List.<Setting<?>>of(UsageSource.SETTING),
            Thresholds.SETTINGS)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<StorageStatsProvider> storageStats() {
    return List.of(ApiStorageSource.provider(access));
  }

  @Override
  public List<ListerProvider> listers() {
    ListerProvider server =
        ListerProvider.of(
            "kubernetes",
            settings -> access.apply(settings).map(found -> new ServerSource(found, settings)));
    return Stream.concat(Stream.of(server), FileSource.providers(PreviewSource::new).stream())
        .toList();
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    List<ResolverProvider<?, ?>> general =
        List.of(
            ResolverProvider.of(ReplicasOf.class, ReplicasResolver::shared),
            ResolverProvider.of(OwnersOf.class, OwnersResolver::new),
            ResolverProvider.of(PodsOf.class, PodsResolver::new),
            ResolverProvider.of(RelationOf.class, Relations::new),
            ResolverProvider.of(
                UsageOf.class,
                context -> context.settings().get(UsageSource.SETTING).resolver(context)),
            ResolverProvider.of(NodeSummaryOf.class, NodeSummaryResolver::new),
            ResolverProvider.of(PendingPods.class, PendingResolver::new),
            ResolverProvider.of(DrainOf.class, DrainResolver::new));
    return Stream.of(general, VpaGraph.providers(), KatalystResolvers.providers())
        .flatMap(List::stream)
        .toList();
  }
}
