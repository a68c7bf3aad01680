package dev.plimsoll.core.internal.guard;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.internal.settings.CheckedSettings;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A plugin's declarations, read once, with every provider behind the plugin's guard. */
public final class GuardedPlugin implements LoadedPlugin {
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,62}");

  private final String name;
  private final Class<?> type;
  private final List<Report> reports;
  private final List<PageView> views;
  private final Optional<Path> location;
  private final String origin;
  private final Guard guard;
  private final List<Plugin> includes;
  private final List<Setting<?>> settings;
  private final List<StorageStatsProvider> storageStats;
  private final List<ListerProvider> listers;
  private final List<ResolverProvider<?, ?>> resolvers;

  /**
   * Reads what the plugin declares.
   *
   * @throws PlimsollException if it fails to say
   */
  public GuardedPlugin(Plugin plugin, Optional<Path> location) {
    ClassLoader loader = plugin.getClass().getClassLoader();
    String where = location.map(path -> " (" + path + ")").orElse("");
    this.location = location;
    type = plugin.getClass();
    origin = plugin.getClass().getName() + where;
    name = new Guard(origin, loader).call("give its name", () -> checked(plugin.name()));
    guard = new Guard(name + where, loader);
    settings = guard.call("list its settings", () -> List.copyOf(plugin.settings()));
    storageStats = providers(plugin::storageStats, this::guarded);
    listers = providers(plugin::listers, this::guarded);
    resolvers = providers(plugin::resolvers, this::guarded);
    reports = guard.call("list its reports", () -> List.copyOf(plugin.reports()));
    views = guard.call("list its views", () -> List.copyOf(plugin.views()));
    includes =
        guard.call("list the plugins that it includes", () -> List.copyOf(plugin.includes()));
  }

  private static String checked(String name) {
    if (!NAME.matcher(requireNonNull(name, "it returned null")).matches()) {
      throw new IllegalArgumentException(
          "a name is 1 to 63 letters, digits, dots and dashes, not \"" + name + '"');
    }
    return name;
  }

  private <P> List<P> providers(Supplier<List<P>> declared, UnaryOperator<P> wrap) {
    return guard.call("list its providers", () -> declared.get().stream().map(wrap).toList());
  }

  private StorageStatsProvider guarded(StorageStatsProvider provider) {
    return StorageStatsProvider.of(
        checked(provider.name()),
        provider.priority(),
        given ->
            guard
                .call("make a storage source", () -> provider.source(given))
                .map(source -> new GuardedStorageSource(guard, source)));
  }

  private ListerProvider guarded(ListerProvider provider) {
    Function<Settings, Optional<ListerSource>> source =
        given ->
            guard
                .call("make a lister source", () -> provider.source(given))
                .map(made -> new GuardedListerSource(guard, made));
    return provider.isOverlay()
        ? ListerProvider.overlay(checked(provider.name()), provider.priority(), source)
        : ListerProvider.of(checked(provider.name()), provider.priority(), source);
  }

  private <Q extends Question<A>, A> ResolverProvider<Q, A> guarded(
      ResolverProvider<Q, A> provider) {
    ResolverProvider<Q, A> guarded =
        ResolverProvider.of(
                provider.question(), context -> new GuardedResolver<>(guard, provider, context))
            .withPriority(provider.priority());
    return provider.isStateless() ? guarded.stateless() : guarded;
  }

  /** Returns why one of its settings refuses the text, if it does. */
  public Optional<String> refusal(Setting<?> setting, String text) {
    return guard.call("parse " + setting, () -> CheckedSettings.refusal(setting, text));
  }

  /** Returns its class and where that is from, which tell it from another of its name. */
  public String origin() {
    return origin;
  }

  public Class<?> type() {
    return type;
  }

  public Guard guard() {
    return guard;
  }

  @Override
  public List<Report> reports() {
    return reports;
  }

  @Override
  public List<PageView> views() {
    return views;
  }

  public List<Plugin> includes() {
    return includes;
  }

  public List<StorageStatsProvider> storageStats() {
    return storageStats;
  }

  public List<ListerProvider> listers() {
    return listers;
  }

  public List<ResolverProvider<?, ?>> resolvers() {
    return resolvers;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<Path> location() {
    return location;
  }

  @Override
  public List<Setting<?>> settings() {
    return settings;
  }

  @Override
  public List<String> storageProviders() {
    return storageStats.stream().map(StorageStatsProvider::name).toList();
  }

  @Override
  public List<String> listerProviders() {
    return listers.stream().map(ListerProvider::name).toList();
  }

  @Override
  public List<Class<? extends Question<?>>> questions() {
    return resolvers.stream()
        .<Class<? extends Question<?>>>map(ResolverProvider::question)
        .distinct()
        .toList();
  }
}
