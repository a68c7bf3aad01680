package dev.plimsoll.testkit;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * A plugin without its sources, which notes the resolvers that read the cluster as they are made.
 */
final class ResolversOnly implements Plugin {
  private final Plugin plugin;
  private final FakeCluster cluster;
  private final List<String> eager = new CopyOnWriteArrayList<>();

  ResolversOnly(Plugin plugin, FakeCluster cluster) {
    this.plugin = plugin;
    this.cluster = cluster;
  }

  List<String> eager() {
    return eager;
  }

  @Override
  public String name() {
    return plugin.name();
  }

  @Override
  public List<Setting<?>> settings() {
    return withIncluded(plugin).flatMap(each -> each.settings().stream()).toList();
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return withIncluded(plugin)
        .flatMap(each -> each.resolvers().stream())
        .<ResolverProvider<?, ?>>map(this::observed)
        .toList();
  }

  private <Q extends Question<A>, A> ResolverProvider<Q, A> observed(
      ResolverProvider<Q, A> provider) {
    return ResolverProvider.of(
            provider.question(),
            context -> {
              int before = cluster.requests();
              Resolver<Q, A> resolver = provider.create(context);
              if (cluster.requests() > before) {
                eager.add(provider.question().getSimpleName());
              }
              return resolver;
            })
        .withPriority(provider.priority());
  }

  private static Stream<Plugin> withIncluded(Plugin plugin) {
    return Stream.concat(
        Stream.of(plugin), plugin.includes().stream().flatMap(ResolversOnly::withIncluded));
  }
}
