package dev.plimsoll.core.internal.branch;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/*
 * The watches that have read one lister, by what they read.
 *
 * The threads that ask add and remove, and the lister's listener looks up. A change is turned into
 * the keys that it falls under, so it costs one look-up for each, however many watches there are.
 * Watches are woken outside the lock, since they take it while they hold their own.
 */
final class TypeReaders implements Lister.Listener {
  enum Whole {
    EVERY_OBJECT,
    /** The key of those that wait for a first list which has failed. */
    UNREADABLE
  }

  /** What was read of the objects under an index's key. */
  enum Aspect {
    CONTENT,
    NUMBER,
    PRESENCE
  }

  record Name(String namespace, String name) {}

  record InNamespace(String namespace) {}

  record Label(String namespace, String key, String value) {}

  private record Under(Index<?> index, Object key, Aspect aspect) {}

  private final Lister lister;
  private final Set<Index<?>> indexes = new CopyOnWriteArraySet<>();
  private final SetMultimap<Object, AnswerWatch<?>> byKey =
      Multimaps.synchronizedSetMultimap(HashMultimap.create(16, 1));
  private volatile boolean listening;

  TypeReaders(Lister lister) {
    this.lister = lister;
  }

  /** Waits for the type's first list, or throws as a read would. It listens until the host ends. */
  void listen() {
    if (!listening) {
      synchronized (this) {
        if (!listening) {
          lister.listen(this);
          listening = true;
        }
      }
    }
  }

  /** Returns the key of a read through an index, whose keys are worked out from now on. */
  <K> Object under(Index<K> index, K key, Aspect aspect) {
    indexes.add(index);
    return new Under(index, key, aspect);
  }

  void add(Object key, AnswerWatch<?> watch) {
    byKey.put(key, watch);
  }

  void remove(Object key, AnswerWatch<?> watch) {
    byKey.remove(key, watch);
  }

  void retryIfReadable() {
    if (byKey.containsKey(Whole.UNREADABLE)
        && lister.status().state() == SourceStatus.State.SYNCED) {
      wake(Whole.UNREADABLE);
    }
  }

  @Override
  public void created(KubeObject object) {
    changed(null, object);
  }

  @Override
  public void updated(KubeObject before, KubeObject after) {
    changed(before, after);
  }

  @Override
  public void deleted(KubeObject object) {
    changed(object, null);
  }

  /** A watch may have read one of the states that were skipped. */
  @Override
  public void fellBehind() {
    wakeEach(byKey.values());
  }

  private void changed(@Nullable KubeObject before, @Nullable KubeObject after) {
    if (!listening) {
      // Nobody has read yet, so this is no news to anybody.
      return;
    }
    wakeReadersOf(before);
    wakeReadersOf(after);
    try {
      indexes.forEach(index -> wakeReadersOf(index, before, after));
    } catch (RuntimeException e) {
      // An index that fails on an object fails every look-up, whatever its key.
      wakeEach(byKey.values());
    }
  }

  private void wakeReadersOf(@Nullable KubeObject object) {
    if (object != null) {
      String namespace = object.namespace();
      wake(Whole.EVERY_OBJECT);
      wake(new Name(namespace, object.name()));
      wake(new InNamespace(namespace));
      object.labels().forEach((key, value) -> wake(new Label(namespace, key, value)));
    }
  }

  private <K> void wakeReadersOf(
      Index<K> index, @Nullable KubeObject before, @Nullable KubeObject after) {
    Set<K> old = keys(index, before);
    Set<K> current = keys(index, after);
    for (K key : Sets.union(old, current)) {
      wake(new Under(index, key, Aspect.CONTENT));
      if (old.contains(key) != current.contains(key)) {
        wake(new Under(index, key, Aspect.NUMBER));
      }
      Under presence = new Under(index, key, Aspect.PRESENCE);
      if (!current.contains(key) && byKey.containsKey(presence) && !lister.has(index, key)) {
        wake(presence);
      }
    }
  }

  private static <K> Set<K> keys(Index<K> index, @Nullable KubeObject object) {
    try {
      return object == null ? Set.of() : Set.copyOf(index.keys(object));
    } catch (MalformedException e) {
      return Set.of();
    }
  }

  private void wake(Object key) {
    if (byKey.containsKey(key)) {
      wakeEach(byKey.get(key));
    }
  }

  private void wakeEach(Collection<AnswerWatch<?>> view) {
    List<AnswerWatch<?>> watches;
    synchronized (byKey) {
      watches = List.copyOf(view);
    }
    watches.forEach(AnswerWatch::wake);
  }
}
