package dev.plimsoll.core.internal.feed;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.MetadataFeed.Change;
import dev.plimsoll.spi.feed.Metadata;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/*
 * What one subscriber has yet to be told. The feed's thread offers changes, and any thread polls.
 * Changes to one object merge into the state that the subscriber has and the one that it is owed. So
 * an event is right however much was skipped, and a subscriber that keeps up holds nothing.
 */
final class Mailbox implements MetadataFeed.Subscriber {
  private static final Logger LOG = System.getLogger(Mailbox.class.getName());

  /** A null state means that the object is not related. The two differ. */
  private record Pending(@Nullable Metadata given, @Nullable Metadata owed, long since) {}

  private record Delivery(Change change, Metadata object, Duration waited)
      implements MetadataFeed.Event {}

  final String node;
  private final Set<String> kinds;
  private final Runnable onReady;
  private final Consumer<Mailbox> onClose;

  private Map<RelatedObject, Pending> pending = new LinkedHashMap<>();
  private boolean closed;

  Mailbox(String node, Set<String> kinds, Runnable onReady, Consumer<Mailbox> onClose) {
    this.node = node;
    this.kinds = kinds;
    this.onReady = onReady;
    this.onClose = onClose;
  }

  void offer(RelatedObject object, @Nullable Metadata before, @Nullable Metadata after) {
    if (kinds.contains(object.state.ref().kind()) && note(object, before, after)) {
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
  private synchronized boolean note(
      RelatedObject object, @Nullable Metadata before, @Nullable Metadata after) {
    Pending earlier = pending.get(object);
    Pending merged =
        earlier == null
            ? new Pending(before, after, System.nanoTime())
            : new Pending(earlier.given, after, earlier.since);
    if (closed || Objects.equals(merged.given, merged.owed)) {
      pending.remove(object);
      return false;
    }
    boolean wasEmpty = pending.isEmpty();
    pending.put(object, merged);
    return wasEmpty;
  }

  @Override
  public synchronized Optional<MetadataFeed.Event> poll() {
    if (pending.isEmpty()) {
      return Optional.empty();
    }
    Iterator<Pending> oldest = pending.values().iterator();
    Pending next = oldest.next();
    oldest.remove();
    if (pending.isEmpty()) {
      // A new map frees the large table that the subscriber's first snapshot needed.
      pending = new LinkedHashMap<>();
    }
    Duration waited = Duration.ofNanos(System.nanoTime() - next.since);
    return Optional.of(
        next.owed == null
            ? new Delivery(Change.DELETE, requireNonNull(next.given), waited)
            : new Delivery(next.given == null ? Change.CREATE : Change.UPDATE, next.owed, waited));
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      pending.clear();
    }
    onClose.accept(this);
  }
}
