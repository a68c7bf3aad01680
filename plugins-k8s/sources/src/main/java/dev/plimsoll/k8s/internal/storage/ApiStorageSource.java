package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.k8s.internal.KubernetesSettings;
import dev.plimsoll.k8s.internal.client.ApiSession;
import dev.plimsoll.k8s.internal.watch.ServerSource;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.toolkit.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A cluster's etcd as its API server shows it: the keys that etcd would have, with sizes that are
 * worked out from lists. It sees no history, and no key that is not an object.
 */
public final class ApiStorageSource implements StorageSource {
  private static final String NAME = "kubernetes";

  /** It ranks below etcd's providers, which read the sizes that this one works out. */
  private static final int PRIORITY = -10;

  /** Core declares this setting, and a plugin finds a setting by its name. */
  private static final Setting<String> PROVIDER =
      Setting.text("storage.provider", "Which provider reports on storage");

  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private final ApiSession session;
  private final Subscription membership;
  private final StorageClient api;
  private final KeyLayout layout = KubernetesLayout.standard();
  private final Threads threads = Threads.pool("kubernetes");

  private ApiStorageSource(ApiSession session) {
    this.session = session;
    api = new StorageClient(session);
    membership = session.join();
  }

  /** Returns the provider. It reads every Secret, so a kubeconfig alone does not turn it on. */
  public static StorageStatsProvider provider(Function<Settings, Optional<ApiSession>> session) {
    return StorageStatsProvider.of(
        NAME,
        PRIORITY,
        settings ->
            settings.get(KubernetesSettings.STORAGE)
                    || settings.find(PROVIDER).filter(NAME::equals).isPresent()
                ? session.apply(settings).map(ApiStorageSource::new)
                : Optional.empty());
  }

  @Override
  public ClusterRef cluster() {
    return api.client().cluster();
  }

  @Override
  public Optional<ListerSource> objects() {
    return Optional.of(new ServerSource(session, List.of()));
  }

  @Override
  public KeyLayout layout() {
    return layout;
  }

  @Override
  public void start(StorageSink sink) {
    threads.execute(
        () -> {
          try {
            read(sink);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private void read(StorageSink sink) throws InterruptedException {
    boolean follow = api.settings().get(Settings.FOLLOW);
    DatabaseSize database = new DatabaseSize(api);
    Set<StoredType> followed = Set.of();
    for (Duration pause = SHORTEST_PAUSE;
        ;
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
      long start = System.nanoTime();
      try (ListWatchSession session = new ListWatchSession(api, sink, database)) {
        followed = session.load(followed);
        if (follow) {
          sink.failed(session.follow());
        }
      } catch (RuntimeException | Error e) {
        sink.failed(Threads.failureOf("kubernetes", e));
        if (follow) {
          Threads.escalateIfError(e);
        }
      }
      if (!follow) {
        return;
      }
      if (System.nanoTime() - start > 10 * LONGEST_PAUSE.toNanos()) {
        pause = SHORTEST_PAUSE;
      }
      Thread.sleep(pause.toMillis());
    }
  }

  @Override
  public Map<String, PlimsollException> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
    return new ValueScan(api, layout, wanted, fields, visitor).run();
  }

  @Override
  public void close() {
    threads.close();
    membership.close();
  }
}
