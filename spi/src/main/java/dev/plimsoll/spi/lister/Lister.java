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
   * Tells the listener of every object there is, on this thread, and of every change after, on the
   * source's thread. There is no queue: a slow listener holds up this type and no other. What it
   * throws is logged. It may read, but only fields of this type that were declared before it
   * started.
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
  }
}
