package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Subscription;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One type of {@link StackedListers}. */
record StackedLister(Lister upper, Lister lower) implements Lister {
  private static final Index<Boolean> EVERY_OBJECT = object -> List.of(true);
  private static final String PATCH = "$patch";

  /** What must be kept of the upper source's objects, to know those that only hide another. */
  static final Projection DIRECTIVE = Projection.of(PATCH);

  private static boolean isVisible(KubeObject above) {
    return !above.field(PATCH).text().equals("delete");
  }

  @Override
  public Lister start() {
    upper.start();
    lower.start();
    return this;
  }

  @Override
  public SourceStatus status() {
    SourceStatus above = upper.status();
    return above.state() == SourceStatus.State.SYNCED ? lower.status() : above;
  }

  @Override
  public Optional<KubeObject> get(String namespace, String name) {
    Optional<KubeObject> above = upper.get(namespace, name);
    return above.isPresent() ? above.filter(StackedLister::isVisible) : lower.get(namespace, name);
  }

  @Override
  public List<KubeObject> all() {
    return merge(Lister::all);
  }

  @Override
  public List<KubeObject> select(String namespace, LabelSelector selector) {
    return merge(lister -> lister.select(namespace, selector));
  }

  @Override
  public <K> List<KubeObject> by(Index<K> index, K key) {
    return merge(lister -> lister.by(index, key));
  }

  /** It takes constant time only if the upper source has no object of this type. */
  @Override
  public <K> int count(Index<K> index, K key) {
    return upper.count(EVERY_OBJECT, true) == 0 ? lower.count(index, key) : by(index, key).size();
  }

  private List<KubeObject> merge(Function<Lister, List<KubeObject>> query) {
    return NameOrder.sorted(
        Stream.concat(
                query.apply(upper).stream().filter(StackedLister::isVisible),
                query.apply(lower).stream()
                    .filter(object -> upper.get(object.namespace(), object.name()).isEmpty()))
            .toArray(KubeObject[]::new));
  }

  @Override
  public Subscription listen(Listener listener) {
    Merger merger = new Merger(listener);
    Subscription above = upper.listen(merger);
    Subscription below = lower.listen(merger);
    return () -> {
      above.close();
      below.close();
    };
  }

  /**
   * Both sources' threads call this. Whichever changed, it looks up what is visible under that name
   * now, and tells the listener how that differs from what it was last told.
   */
  private final class Merger implements Listener {
    private final Listener listener;
    private final Map<List<String>, KubeObject> told = new HashMap<>();

    Merger(Listener listener) {
      this.listener = listener;
    }

    @Override
    public void created(KubeObject object) {
      reconcile(object);
    }

    @Override
    public void updated(KubeObject before, KubeObject after) {
      reconcile(after);
    }

    @Override
    public void deleted(KubeObject object) {
      reconcile(object);
    }

    private synchronized void reconcile(KubeObject changed) {
      List<String> name = List.of(changed.namespace(), changed.name());
      KubeObject after = get(changed.namespace(), changed.name()).orElse(null);
      KubeObject before = after == null ? told.remove(name) : told.put(name, after);
      if (before != null && after != null && before.ref().uid().equals(after.ref().uid())) {
        if (!before.equals(after)) {
          listener.updated(before, after);
        }
        return;
      }
      Optional.ofNullable(before).ifPresent(listener::deleted);
      Optional.ofNullable(after).ifPresent(listener::created);
    }
  }
}
