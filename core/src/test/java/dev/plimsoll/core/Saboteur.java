package dev.plimsoll.core;

import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.feed.Metadata;
import dev.plimsoll.spi.feed.PodRelation;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.testkit.FakeCluster;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A plugin with every callback there is, each of which first tells the test that it was called. */
final class Saboteur implements Plugin {
  static final ResourceKind POD = ResourceKind.of("", "Pod");

  record Count() implements Question<Integer> {}

  enum Hook {
    NAME,
    SETTINGS,
    STORAGE_PROVIDERS,
    LISTER_PROVIDERS,
    RESOLVER_PROVIDERS,
    PARSE,
    STORAGE_SOURCE,
    LISTER_SOURCE,
    LAYOUT,
    START,
    PLACE,
    ADVISE,
    KEYS,
    CLOSE_STORAGE,
    TYPES,
    TYPE_KIND,
    NAMESPACE,
    FETCH,
    WATCH,
    END_WATCH,
    CLOSE_LISTER,
    MAKE_RESOLVER,
    RESOLVE,
    INDEX,
    CREATED,
    UPDATED,
    DELETED,
    CLOSE_RESOLVER,
    INPUTS,
    RELATED_TO,
    PODS_OF,
    MATTERS
  }

  final FakeCluster cluster = new FakeCluster();
  private final Consumer<Hook> onCall;

  Saboteur(Consumer<Hook> onCall) {
    this.onCall = onCall;
  }

  private <T> T in(Hook callback, T result) {
    onCall.accept(callback);
    return result;
  }

  @Override
  public String name() {
    return in(Hook.NAME, "Saboteur");
  }

  @Override
  public List<Setting<?>> settings() {
    return in(
        Hook.SETTINGS,
        List.of(Setting.of("saboteur.mood", "", text -> in(Hook.PARSE, text)).withDefault("foul")));
  }

  @Override
  public List<StorageStatsProvider> storageStats() {
    return in(
        Hook.STORAGE_PROVIDERS,
        List.of(
            StorageStatsProvider.of(
                "sabotage", settings -> in(Hook.STORAGE_SOURCE, Optional.of(new Store())))));
  }

  @Override
  public List<ListerProvider> listers() {
    return in(
        Hook.LISTER_PROVIDERS,
        List.of(
            ListerProvider.of(
                "sabotage",
                settings ->
                    in(
                        Hook.LISTER_SOURCE,
                        cluster.listers().get(0).source(settings).map(Source::new)))));
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return in(
        Hook.RESOLVER_PROVIDERS,
        List.of(
            ResolverProvider.of(
                Count.class, context -> in(Hook.MAKE_RESOLVER, new Counter(pods(context)))),
            ResolverProvider.of(
                RelationOf.class,
                context -> question -> Resolution.of(new Relation(pods(context))))));
  }

  private static Lister pods(ResolverContext context) {
    return context.listers().lister(POD, Projection.of("spec"));
  }

  private final class Store implements StorageSource {
    @Override
    public KeyLayout layout() {
      return in(Hook.LAYOUT, key -> in(Hook.PLACE, KeyPlace.of("pods", "")));
    }

    @Override
    public void start(StorageSink sink) {
      onCall.accept(Hook.START);
      sink.put("a", 10, 1);
      sink.caughtUp(1);
      sink.keySource("all", () -> in(Hook.KEYS, KeySet.absolute("", 1, List.of("a"))));
    }

    @Override
    public List<Advice> advise(long revision, Usage totals, StoreFacts facts) {
      return in(Hook.ADVISE, List.of());
    }

    @Override
    public void close() {
      onCall.accept(Hook.CLOSE_STORAGE);
    }
  }

  private final class Source implements ListerSource, ResourceType {
    private final ListerSource fake;

    Source(ListerSource fake) {
      this.fake = fake;
    }

    @Override
    public List<ResourceType> types() {
      return in(Hook.TYPES, List.of(this));
    }

    @Override
    public ResourceKind kind() {
      return in(Hook.TYPE_KIND, ResourceKind.parse("v1", "Pod"));
    }

    @Override
    public String plural() {
      return "pods";
    }

    @Override
    public boolean namespaced() {
      return true;
    }

    @Override
    public Optional<String> namespace() {
      return in(Hook.NAMESPACE, Optional.empty());
    }

    @Override
    public Value fetch(String path, Projection fields) {
      return in(Hook.FETCH, Value.of(Map.of()));
    }

    @Override
    public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
      onCall.accept(Hook.WATCH);
      Subscription watch = fake.watch(kind, fields, sink);
      return () -> in(Hook.END_WATCH, watch).close();
    }

    @Override
    public void close() {
      onCall.accept(Hook.CLOSE_LISTER);
    }
  }

  private final class Counter implements Resolver<Count, Integer>, Lister.Listener {
    private final Index<String> byName = pod -> in(Hook.INDEX, List.of(pod.name()));
    private final Lister pods;

    Counter(Lister pods) {
      this.pods = pods;
    }

    @Override
    public Resolution<Integer> resolve(Count question) {
      onCall.accept(Hook.RESOLVE);
      pods.listen(this);
      return Resolution.of(pods.count(byName, "web"));
    }

    @Override
    public void created(KubeObject object) {
      onCall.accept(Hook.CREATED);
    }

    @Override
    public void updated(KubeObject before, KubeObject after) {
      onCall.accept(Hook.UPDATED);
    }

    @Override
    public void deleted(KubeObject object) {
      onCall.accept(Hook.DELETED);
    }

    @Override
    public void close() {
      onCall.accept(Hook.CLOSE_RESOLVER);
    }
  }

  private final class Relation implements PodRelation, PodRelation.Input {
    private final Lister pods;

    Relation(Lister pods) {
      this.pods = pods;
    }

    @Override
    public List<Metadata> relatedTo(KubeObject pod) {
      return in(Hook.RELATED_TO, List.of(Metadata.of(pod)));
    }

    @Override
    public List<Input> inputs() {
      return in(Hook.INPUTS, List.of(this));
    }

    @Override
    public Lister lister() {
      return pods;
    }

    @Override
    public Collection<KubeObject> podsOf(KubeObject object) {
      return in(Hook.PODS_OF, List.of(object));
    }

    @Override
    public boolean matters(KubeObject before, KubeObject after) {
      return in(Hook.MATTERS, true);
    }
  }
}
