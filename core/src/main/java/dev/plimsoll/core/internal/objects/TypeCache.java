package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.internal.source.Freshness;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.lister.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/*
 * One type's objects, and the one watch that feeds them.
 *
 * The source's thread writes. It holds the table's monitor to apply a change and to queue it for the
 * listeners, which hear of it on other threads. Readers take the same monitor. A relist is gathered
 * aside and applied under one hold of it, so a reader may lag the server but never sees half of one.
 */
final class TypeCache implements AutoCloseable {
  private final ResourceKind kind;

  private final BiFunction<Projection, ListerSink, Subscription> startWatch;

  private final Duration patience;
  private final ObjectTable table = new ObjectTable();

  /** Guarded by the table, whose objects it consults. */
  private final Packer packer;

  private final List<ListenerQueue> listeners = new CopyOnWriteArrayList<>();

  private Projection declared = Projection.NONE;
  private Subscription watch = () -> {};
  private boolean closed;
  private volatile @Nullable WatchSink sink;

  /** What the objects in the table have; null until there is a picture. */
  private volatile @Nullable Projection kept;

  TypeCache(
      StoredObject.Provenance provenance,
      BiFunction<Projection, ListerSink, Subscription> startWatch,
      LossyInterner interner,
      Duration patience) {
    this.kind = provenance.kind();

    this.startWatch = startWatch;
    packer = new Packer(provenance, interner);
    this.patience = patience;
  }

  synchronized void declare(Projection fields) {
    declared = declared.and(fields);
  }

  /** Makes sure that the watch keeps these fields, and returns its state. */
  Freshness start(Projection fields) {
    WatchSink starting;
    synchronized (this) {
      WatchSink current = sink;
      if (closed) {
        throw Freshness.closed();
      }
      if (current != null && current.fields.covers(fields)) {
        return current.freshness;
      }
      declare(fields);
      synchronized (table) {
        starting = new WatchSink(declared, current);
        sink = starting;
      }
    }
    // Outside the lock, since a source may report from this very call.
    try {
      adopt(starting, startWatch.apply(starting.fields.and(StoredObject.IDENTITY), starting));
    } catch (PlimsollException e) {
      starting.failed(e);
    }
    return starting.freshness;
  }

  private void adopt(WatchSink owner, Subscription started) {
    Subscription obsolete = started;
    synchronized (this) {
      if (!closed && owner.isCurrent()) {
        obsolete = watch;
        watch = started;
      }
    }
    obsolete.close();
  }

  /** Waits until the table has these fields. The wait is counted from the watch's start. */
  void await(Projection fields) {
    for (Projection have = kept; have == null || !have.covers(fields); have = kept) {
      Freshness freshness = start(fields);
      WatchSink awaited = requireNonNull(sink);
      if (!freshness.await(patience.minusNanos(System.nanoTime() - awaited.startedAt))) {
        throw new PlimsollException(
            PlimsollException.Code.UNAVAILABLE,
            kind + " was not listed within lister.sync-timeout");
      }
    }
  }

  Optional<SourceStatus> status() {
    return Optional.ofNullable(sink)
        .map(current -> current.freshness.status())
        .map(
            status ->
                kept != null && status.state() != SourceStatus.State.SYNCED
                    ? new SourceStatus(status.name(), SourceStatus.State.STALE, status.message())
                    : status);
  }

  <T> T read(Function<ObjectTable, T> query) {
    synchronized (table) {
      return query.apply(table);
    }
  }

  Subscription listen(ListenerQueue listener) {
    List<StoredObject> existing;
    synchronized (table) {
      existing = table.all().toList();
      listeners.add(listener);
    }
    listener.open(existing);
    return () -> {
      listeners.remove(listener);
      listener.close();
    };
  }

  @Override
  public void close() {
    Subscription open;
    synchronized (this) {
      closed = true;
      open = watch;
    }
    listeners.forEach(ListenerQueue::close);
    open.close();
    Optional.ofNullable(sink).ifPresent(current -> current.failed(Freshness.closed()));
  }

  /** The sink of one watch. Once a wider watch has replaced it, what it reports is ignored. */
  private final class WatchSink implements ListerSink {
    final Projection fields;
    final Freshness freshness;
    final long startedAt = System.nanoTime();

    /** Readers who were waiting for the narrower watch are served by this one. */
    WatchSink(Projection fields, @Nullable WatchSink replaced) {
      this.fields = fields;
      freshness =
          replaced == null || replaced.freshness.hasPicture()
              ? new Freshness(kind.toString())
              : replaced.freshness;
    }

    boolean isCurrent() {
      return equals(sink);
    }

    @Override
    public Relist relist() {
      ObjectTable listed = new ObjectTable();
      return new Relist() {
        @Override
        public void add(Value object) {
          gather(object, null, listed);
        }

        @Override
        public void add(Value object, Origin origin) {
          gather(object, origin, listed);
        }

        @Override
        public void commit() {
          apply(
              () -> {
                table
                    .all()
                    .filter(old -> listed.get(old.namespace(), old.name()) == null)
                    .toList()
                    .forEach(gone -> remove(gone.namespace(), gone.name()));
                listed.all().forEach(WatchSink.this::store);
                kept = fields;
                freshness.synced();
              });
        }
      };
    }

    /** An object that has not changed is not held twice during a relist. */
    private void gather(Value json, @Nullable Origin origin, ObjectTable listed) {
      synchronized (table) {
        if (isCurrent()) {
          listed.put(packer.pack(json, fields, origin, table::get));
        }
      }
    }

    @Override
    public void put(Value json) {
      apply(() -> store(packer.pack(json, fields, null, table::get)));
    }

    @Override
    public void delete(String namespace, String name) {
      apply(() -> remove(namespace, name));
    }

    private void store(StoredObject object) {
      StoredObject before = table.put(object);
      if (!listeners.isEmpty() && !object.equals(before)) {
        listeners.forEach(listener -> listener.add(before, object));
      }
    }

    private void remove(String namespace, String name) {
      StoredObject before = table.remove(namespace, name);
      if (before != null) {
        listeners.forEach(listener -> listener.add(before, null));
      }
    }

    private void apply(Runnable edit) {
      synchronized (table) {
        if (isCurrent()) {
          edit.run();
        }
      }
      listeners.forEach(ListenerQueue::wake);
    }

    @Override
    public void caughtUp() {
      if (isCurrent() && freshness.hasPicture()) {
        freshness.synced();
      }
    }

    @Override
    public void behind(String why) {
      if (isCurrent()) {
        freshness.behind(why);
      }
    }

    @Override
    public void failed(PlimsollException cause) {
      if (isCurrent()) {
        freshness.failed(cause);
      }
    }
  }
}
