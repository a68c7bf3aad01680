package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Coverage;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Listers whose every read goes through the {@link Scope} of the moment, if there is one.
 *
 * @param owner takes each subscription that is made through them
 */
public record ScopedListers(
    Listers lower, Supplier<@Nullable Scope> scope, UnaryOperator<Subscription> owner)
    implements Listers {
  /** Returns what stands for some listers once any scope of theirs has ended. */
  public static Listers lasting(Listers listers) {
    return listers instanceof ScopedListers scoped ? scoped.lower : listers;
  }

  @Override
  public Lister lister(ResourceKind kind, Projection fields) {
    return new Scoped(
        this, new Scope.Need(lower, kind, List.of(), fields), lower.lister(kind, fields));
  }

  @Override
  public Lister listerOfName(ResourceKind kind, String namespace, String name, Projection fields) {
    return new Scoped(
        this,
        new Scope.Need(lower, kind, List.of(namespace, name), fields),
        lower.listerOfName(kind, namespace, name, fields));
  }

  @Override
  public Listers withoutForecasts() {
    return new ScopedListers(lower.withoutForecasts(), scope, owner);
  }

  @Override
  public List<KubeObject> overlaid(ResourceKind kind, Projection fields) {
    return lower.overlaid(kind, fields);
  }

  @Override
  public Coverage coverage() {
    return lower.coverage();
  }

  @Override
  public ClusterRef cluster() {
    return lower.cluster();
  }

  @Override
  public List<ResourceType> types() {
    return lower.types();
  }

  @Override
  public Optional<ResourceType> type(ResourceKind kind) {
    return lower.type(kind);
  }

  @Override
  public Optional<String> namespace() {
    return lower.namespace();
  }

  @Override
  public String defaultNamespace() {
    return lower.defaultNamespace();
  }

  @Override
  public Value fetch(String path, Projection fields) {
    return lower.fetch(path, fields);
  }

  @Override
  public List<SourceStatus> statuses() {
    return lower.statuses();
  }

  private record Scoped(ScopedListers listers, Scope.Need need, Lister lister) implements Lister {
    private Lister now() {
      Scope scope = listers.scope.get();
      return scope == null ? lister : scope.over(need, lister);
    }

    @Override
    public Lister start() {
      lister.start();
      return this;
    }

    @Override
    public SourceStatus status() {
      return lister.status();
    }

    @Override
    public Optional<KubeObject> get(String namespace, String name) {
      return now().get(namespace, name);
    }

    @Override
    public List<KubeObject> all() {
      return now().all();
    }

    @Override
    public List<KubeObject> select(String namespace, LabelSelector selector) {
      return now().select(namespace, selector);
    }

    @Override
    public <K> List<KubeObject> by(Index<K> index, K key) {
      return now().by(index, key);
    }

    @Override
    public <K> int count(Index<K> index, K key) {
      return now().count(index, key);
    }

    @Override
    public <K> boolean has(Index<K> index, K key) {
      return now().has(index, key);
    }

    @Override
    public Subscription listen(Listener listener) {
      return listers.owner.apply(now().listen(listener));
    }
  }
}
