package dev.plimsoll.core;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.feed.Metadata;
import dev.plimsoll.spi.lister.Subscription;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * The metadata of each node's pods and of what they belong to, from one watch for each kind however
 * many subscribe. Thread-safe. Core implements it and the interfaces within it; methods may be
 * added.
 */
public interface MetadataFeed {
  /**
   * Waits until these kinds have been listed, so that later subscribers need not.
   *
   * @throws PlimsollException if one cannot be
   */
  void prepare(Set<String> kinds);

  /**
   * Subscribes to a node, after {@link #prepare}. There is a create for all that is related now,
   * and from then on an event for each change. A kind that no plugin relates to pods is ignored.
   *
   * @param kinds such as Pod, Namespace, Deployment or Service
   * @param onReady called when there is something to poll after there was nothing. It runs on the
   *     feed's one thread, so it should only wake another
   * @throws PlimsollException if a kind cannot be listed, or there are too many subscribers
   */
  Subscriber subscribe(String node, Set<String> kinds, Runnable onReady);

  /** Returns how many are subscribed. */
  int subscribers();

  /**
   * One subscription. Changes wait here until they are polled, and those to one object merge; so a
   * slow subscriber misses states in between but never the last, and holds up nobody.
   */
  interface Subscriber extends Subscription {
    /** Returns the next event, if there is one. */
    Optional<Event> poll();
  }

  /** What happened to an object. */
  enum Change {
    /** It is new to this subscriber. */
    CREATE,
    /** It differs from what this subscriber was last given. */
    UPDATE,
    /** It is gone, or no pod on the node relates to it any more. */
    DELETE
  }

  /** One event. Core implements it; methods may be added. */
  interface Event {
    /** Returns what happened. */
    Change change();

    /** Returns the object; for a delete, as last given. All subscribers share one instance. */
    Metadata object();

    /** Returns how long it waited to be polled. */
    Duration waited();
  }
}
