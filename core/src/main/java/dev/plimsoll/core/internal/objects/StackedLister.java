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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One type of {@link StackedListers}. */
record StackedLister(Lister upper, Lister lower) implements Lister {
  private static final Index<Boolean> EVERY_OBJECT = object -> List.of(true);
  static final String PATCH = "$patch";

  /** What must be kept of the upper source's objects, to know those that only hide another. */
  static final Projection DIRECTIVE = Projection.of(PATCH);

  static boolean isVisible(KubeObject above) {
    return above instanceof TreeObject given
        ? !given.deleted()
        : !above.field(PATCH).text().equals("delete");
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
    Subscription above = upper.listen(merger.keeping(merger.above));
    Subscription below = lower.listen(merger.keeping(merger.below));
    return () -> {
      above.close();
      below.close();
    };
  }

  /**
   * Keeps what each source has told of, and tells the listener when what is visible changes. Each
   * source's changes come on a thread of their own, so the two take turns.
   */
  private static final class Merger {
    final Map<List<String>, KubeObject> above = new HashMap<>();
    final Map<List<String>, KubeObject> below = new HashMap<>();
    private final Listener listener;

    Merger(Listener listener) {
      this.listener = listener;
    }

    Listener keeping(Map<List<String>, KubeObject> layer) {
      return new Listener() {
        @Override
        public void created(KubeObject object) {
          apply(object, name -> layer.put(name, object));
        }

        @Override
        public void updated(KubeObject before, KubeObject after) {
          created(after);
        }

        @Override
        public void deleted(KubeObject object) {
          apply(object, layer::remove);
        }

        @Override
        public void fellBehind() {
          synchronized (Merger.this) {
            listener.fellBehind();
          }
        }
      };
    }

    private synchronized void apply(KubeObject changed, Consumer<List<String>> edit) {
      List<String> name = List.of(changed.namespace(), changed.name());
      KubeObject before = visible(name);
      edit.accept(name);
      new Change(before, visible(name)).forEachCall(call -> call.accept(listener));
    }

    private @Nullable KubeObject visible(List<String> name) {
      KubeObject upper = above.get(name);
      if (upper == null) {
        return below.get(name);
      }
      return isVisible(upper) ? upper : null;
    }
  }
}
