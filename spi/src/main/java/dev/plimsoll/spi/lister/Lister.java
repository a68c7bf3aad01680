package dev.plimsoll.spi.lister;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import java.util.List;
import java.util.Optional;

/**
 * A view of all objects of one type. Thread-safe. Lists are sorted by namespace and name.
 *
 * <p>The first read starts it and waits, for {@code lister.sync-timeout} at most. If there is no
 * picture then, reads throw {@link PlimsollException}: "could not look" never reads as "none". A
 * type that does not exist is empty until it does.
 *
 * <p>When nothing is followed, {@link #get}, {@link #select} and a look-up in {@link Index#NODE}
 * may read only what they need. So call {@link #start} only if much of the type will be read.
 *
 * <p>Core implements it; methods may be added.
 */
public interface Lister {
  /** Starts it without waiting, so that several can load at once. Returns this lister. */
  Lister start();

  /** Returns whether it is current, without starting it or waiting. */
  SourceStatus status();

  /** Returns one object. The namespace is ignored if the type is cluster-scoped. */
  Optional<KubeObject> get(String namespace, String name);

  /** Returns the object that a reference points at, unless it has been replaced by another UID. */
  default Optional<KubeObject> get(ObjectRef ref) {
    return get(ref.namespace(), ref.name()).filter(object -> ref.admitsUid(object.ref().uid()));
  }

  /** Returns every object within {@link Listers#namespace}. */
  List<KubeObject> all();

  /** Returns the objects of one namespace. */
  default List<KubeObject> inNamespace(String namespace) {
    return select(namespace, LabelSelector.EVERYTHING);
  }

  /** Returns the objects of one namespace that match, by way of an index of labels. */
  List<KubeObject> select(String namespace, LabelSelector selector);

  /** Returns the objects that an index has under a key. */
  <K> List<KubeObject> by(Index<K> index, K key);

  /** Returns how many objects an index has under a key, in constant time. */
  <K> int count(Index<K> index, K key);

  /**
   * Returns whether an index has any object under a key. Unlike with {@link #count}, a watched
   * answer that rests on this is not worked out again for each object that comes or goes.
   */
  default <K> boolean has(Index<K> index, K key) {
    return count(index, key) > 0;
  }

  /**
   * Tells the listener of every object there is, on this thread, and then of every change, in order
   * and one at a time, on a thread that no source and no other listener needs. So it may block,
   * read and ask questions; what it reads may be newer than the change that it is hearing of. What
   * it throws is logged. Closing the host interrupts it.
   *
   * <p>Up to 4,096 changes wait for it. Past that, the further changes of each object are merged
   * into one, and it hears of that through {@link Listener#fellBehind}. It always gets to the
   * present state of every object.
   */
  Subscription listen(Listener listener);

  /**
   * Hears of changes to what is kept. A new UID under an old name is a delete and then a create.
   */
  interface Listener {
    /** An object has appeared. */
    default void created(KubeObject object) {}

    /** Something that is kept of an object has changed. */
    default void updated(KubeObject before, KubeObject after) {}

    /** An object has gone; this is how it last was. */
    default void deleted(KubeObject object) {}

    /**
     * Its queue was full, so some of the changes that follow stand for several. It will not hear of
     * the states in between, nor of an object that came and went.
     */
    default void fellBehind() {}
  }
}
