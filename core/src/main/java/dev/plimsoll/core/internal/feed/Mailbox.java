package dev.plimsoll.core.internal.feed;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.MetadataFeed.Change;
import dev.plimsoll.spi.feed.Metadata;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/*
 * What one subscriber has been given, and what it has yet to be. The feed's thread offers states,
 * and any thread polls. An event is worked out only when polled, as the difference between the two,
 * so it is right however much was skipped, and neither map outgrows the node's objects.
 */
final class Mailbox implements MetadataFeed.Subscriber {
  private static final Logger LOG = System.getLogger(Mailbox.class.getName());

  /** A null state means that the object is no longer related. */
  private record Pending(@Nullable Metadata state, long since) {}

  private record Delivery(Change change, Metadata object, Duration waited)
      implements MetadataFeed.Event {}

  final String node;
  private final Set<String> kinds;
  private final Runnable onReady;
  private final Consumer<Mailbox> onClose;
  private final Map<String, Metadata> given = new HashMap<>();
  private Map<String, Pending> pending = new LinkedHashMap<>();
  private boolean closed;

  Mailbox(String node, Set<String> kinds, Runnable onReady, Consumer<Mailbox> onClose) {
    this.node = node;
    this.kinds = kinds;
    this.onReady = onReady;
    this.onClose = onClose;
  }

  void offer(Metadata object, boolean related) {
    if (kinds.contains(object.ref().kind()) && note(object.ref().uid(), related ? object : null)) {
      try {
        onReady.run();
      } catch (RuntimeException | Error e) {
        LOG.log(Level.WARNING, "a subscriber to " + node + " could not be woken", e);
      }
    }
  }

  /**
   * Returns whether the mailbox was empty and now has an event, so that its reader must be woken.
   */
  private synchronized boolean note(String uid, @Nullable Metadata state) {
    if (closed || Objects.equals(given.get(uid), state)) {
      pending.remove(uid);
      return false;
    }
    boolean wasEmpty = pending.isEmpty();
    pending.merge(
        uid,
        new Pending(state, System.nanoTime()),
        (earlier, later) -> new Pending(state, earlier.since));
    return wasEmpty;
  }

  @Override
  public synchronized Optional<MetadataFeed.Event> poll() {
    if (pending.isEmpty()) {
      return Optional.empty();
    }
    String uid = pending.keySet().iterator().next();
    Pending next = requireNonNull(pending.remove(uid));
    if (pending.isEmpty()) {
      // A new map frees the large table that the subscriber's first snapshot needed.
      pending = new LinkedHashMap<>();
    }
    Duration waited = Duration.ofNanos(System.nanoTime() - next.since);
    return Optional.of(
        next.state == null
            ? new Delivery(Change.DELETE, requireNonNull(given.remove(uid)), waited)
            : new Delivery(
                given.put(uid, next.state) == null ? Change.CREATE : Change.UPDATE,
                next.state,
                waited));
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      pending.clear();
      given.clear();
    }
    onClose.accept(this);
  }
}
