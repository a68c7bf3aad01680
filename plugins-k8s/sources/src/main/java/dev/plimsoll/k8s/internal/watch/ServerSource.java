package dev.plimsoll.k8s.internal.watch;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.ApiClient;
import dev.plimsoll.k8s.internal.client.ApiSession;
import dev.plimsoll.k8s.internal.client.Discovery;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A live cluster, with one thread and one connection for each type that is watched. */
public final class ServerSource implements ListerSource {
  final Settings settings;
  final ApiClient client;
  final Discovery discovery;
  private final Threads threads = Threads.pool("kubernetes");
  final Watchdog watchdog = new Watchdog(threads);
  private final ApiSession session;
  private final Subscription membership;
  private final List<SharedInformer> informers;

  public ServerSource(ApiSession session, List<SharedInformer> informers) {
    this.informers = informers;
    this.session = session;
    settings = session.settings();
    client = session.client();
    discovery = session.discovery();
    membership = session.join();
  }

  @Override
  public ClusterRef cluster() {
    return client.cluster();
  }

  @Override
  public List<ResourceType> types() {
    return List.copyOf(discovery.types());
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return discovery.type(kind).map(ResourceType.class::cast);
  }

  @Override
  public Optional<String> namespace() {
    return session.namespace();
  }

  @Override
  public String defaultNamespace() {
    return settings.find(KubernetesSettings.NAMESPACE).orElseGet(client::ownNamespace);
  }

  @Override
  public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
    return start(new WatchTarget(kind, this::namespace, Map.of()), fields, sink);
  }

  @Override
  public boolean canSelect() {
    return true;
  }

  @Override
  public Subscription watchSelected(
      ResourceKind kind,
      String in,
      Map<String, String> fieldSelector,
      Projection fields,
      ListerSink sink) {
    Supplier<Optional<String>> where = in.isEmpty() ? this::namespace : () -> Optional.of(in);
    return start(new WatchTarget(kind, where, fieldSelector), fields, sink);
  }

  private Subscription start(WatchTarget selection, Projection fields, ListerSink sink) {
    Decoder decoder = ProtobufDecoder.bestFor(selection.kind(), fields);
    Reflector reflector = new Reflector(this, selection, decoder, sink);
    Subscription reflecting =
        threads.start(
            sink::failed,
            () ->
                informers.stream()
                    .filter(shared -> serves(shared, selection.kind()))
                    .findFirst()
                    .ifPresentOrElse(
                        shared ->
                            new InformerFeed<>(
                                    shared, shared.informer(), selection.namespace().get(), sink)
                                .run(),
                        reflector));
    if (selection.kind().anyVersion().equals(Kinds.POD)) {
      // The rules for pods go by the server's version.
      session.prefetchVersion();
    }
    return reflecting;
  }

  /** Versions of a type differ in their fields, so an informer stands in only for its own. */
  private boolean serves(SharedInformer shared, ResourceKind wanted) {
    if (!wanted.equals(shared.kind().anyVersion())) {
      return wanted.equals(shared.kind());
    }
    try {
      return type(wanted).map(preferred -> preferred.kind().equals(shared.kind())).orElse(true);
    } catch (PlimsollException e) {
      // With the server out of reach, the informer's objects are all that there is.
      return true;
    }
  }

  @Override
  public Value fetch(String path, Projection fields) {
    if (!path.matches("/[!-~]*")) {
      throw new IllegalArgumentException("a path starts with a slash, and is escaped: " + path);
    }
    return session.fetch(path, fields);
  }

  @Override
  public void close() {
    threads.close();
    membership.close();
  }
}
