package dev.plimsoll.core.internal.assembly;

import dev.plimsoll.core.internal.assembly.Plugins.Provided;
import dev.plimsoll.core.internal.objects.ObjectStore;
import dev.plimsoll.core.internal.settings.CoreSettings;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Connects the chosen lister source to an object store. */
@Singleton
public final class ListerService {
  private final Choice<ListerSource> choice;
  private final Optional<ObjectStore> store;

  @Inject
  ListerService(Choice<ListerSource> choice, Settings settings, Lifecycle lifecycle) {
    this.choice = choice;
    store =
        choice
            .source()
            .map(
                provided -> {
                  lifecycle.own(provided.provider());
                  return lifecycle.own(
                      new ObjectStore(
                          new Guarded(provided), settings.get(CoreSettings.LISTER_SYNC_TIMEOUT)));
                });
  }

  static Choice<ListerSource> choose(Plugins plugins, Settings settings) {
    return Choice.make(
        settings,
        CoreSettings.LISTER_PROVIDER,
        plugins.listers(),
        ListerProvider::source,
        "plimsoll-plugins-k8s");
  }

  boolean isConfigured() {
    return store.isPresent();
  }

  public Listers listers() {
    return store.orElseThrow(choice::missing);
  }

  /** Names the plugin in whatever its source did not mean to throw. */
  private record Guarded(Provided<ListerSource> provided) implements ListerSource {
    @Override
    public List<ResourceType> types() {
      return provided.call("list its types", ListerSource::types);
    }

    @Override
    public Optional<ResourceType> type(ResourceKind kind) {
      return provided.call("find a type", source -> source.type(kind));
    }

    @Override
    public Optional<String> namespace() {
      return provided.call("name its namespace", ListerSource::namespace);
    }

    @Override
    public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
      return provided.call("watch " + kind, source -> source.watch(kind, fields, sink));
    }

    @Override
    public Value fetch(String path, Projection fields) {
      return provided.call("fetch", source -> source.fetch(path, fields));
    }
  }
}
