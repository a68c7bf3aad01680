package dev.plimsoll.k8s;

import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.autoscaling.Autoscalers;
import dev.plimsoll.k8s.internal.feed.Relations;
import dev.plimsoll.k8s.internal.files.FileSource;
import dev.plimsoll.k8s.internal.node.NodeSummaryResolver;
import dev.plimsoll.k8s.internal.server.ServerSource;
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
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Listers from an API server ({@code kubernetes}) or from dumps and manifests ({@code files}), and
 * a resolver for each question in {@code dev.plimsoll.api.k8s}.
 */
public final class KubernetesPlugin implements Plugin {
  /** Creates the plugin, which opens nothing. */
  public KubernetesPlugin() {}

  @Override
  public String name() {
    return "kubernetes";
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.concat(KubernetesSettings.ALL.stream(), Thresholds.SETTINGS.stream()).toList();
  }

  @Override
  public List<ListerProvider> listers() {
    return List.of(
        new Provider("kubernetes", ServerSource::of), new Provider("files", FileSource::of));
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    List<ResolverProvider<?, ?>> general =
        List.of(
            ResolverProvider.of(ReplicasOf.class, ReplicasResolver::new),
            ResolverProvider.of(OwnersOf.class, OwnersResolver::new),
            ResolverProvider.of(PodsOf.class, PodsResolver::new),
            ResolverProvider.of(RelationOf.class, Relations::new),
            ResolverProvider.of(
                UsageOf.class,
                context -> context.settings().get(KubernetesSettings.USAGE).resolver(context)),
            ResolverProvider.of(NodeSummaryOf.class, NodeSummaryResolver::new));
    return Stream.of(general, Autoscalers.providers(), KatalystResolvers.providers())
        .flatMap(List::stream)
        .toList();
  }

  private record Provider(String name, Function<Settings, Optional<ListerSource>> factory)
      implements ListerProvider {
    @Override
    public Optional<ListerSource> source(Settings settings) {
      return factory.apply(settings);
    }
  }
}
