package dev.plimsoll.etcd.internal.live;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.plimsoll.etcd.wire.KeyChange;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.Threads;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.Watch;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.options.WatchOption;
import io.etcd.jetcd.watch.WatchEvent;
import io.etcd.jetcd.watch.WatchResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/*
 * jetcd's threads add to a queue, and the reader takes from it. They never wait, since they also
 * serve the host's calls; when the queue is full the watch ends, and the reader starts another.
 *
 * The first error or completion ends the watch for good. jetcd would otherwise resume it from the
 * revision that was current when it was created, and skip any backlog that had yet to arrive. After
 * other errors it never resumes, and does not say so.
 */
final class JetcdWatch implements WatchStream, AutoCloseable {
  /** The last entry, once the watch has ended, throws the reason. */
  private final BlockingQueue<Supplier<Batch>> queue = new LinkedBlockingQueue<>();

  private final AtomicInteger queuedChanges = new AtomicInteger();
  private final AtomicBoolean ended = new AtomicBoolean();
  private final Failures failures;
  private final int capacity;
  private Watch.@Nullable Watcher watcher;

  /** Creates a watch that ends once this many changes are waiting to be taken. */
  JetcdWatch(Failures failures, int capacity) {
    this.failures = failures;
    this.capacity = capacity;
  }

  void start(Client client, Backend backend, long fromRevision) {
    WatchOption option =
        WatchOption.builder()
            .withRange(ByteSequence.from(backend.rangeEnd))
            .withRevision(fromRevision)
            // Without this, a member that is cut off from the others goes quiet instead of failing.
            .withRequireLeader(true)
            .build();
    Watch.Listener listener =
        Watch.listener(
            this::add,
            error -> end(() -> JetcdConnection.translate(error, failures)),
            () -> end(() -> failures.unavailable("ended the watch")));
    watcher =
        client.getWatchClient().watch(ByteSequence.from(backend.rangeStart), option, listener);
  }

  boolean hasEnded() {
    return ended.get();
  }

  private void add(WatchResponse response) {
    if (hasEnded()) {
      return;
    }
    if (queuedChanges.get() >= capacity) {
      end(() -> failures.unavailable("sent changes faster than they could be applied"));
      return;
    }
    Batch batch =
        new Batch(response.getEvents().stream().map(JetcdWatch::changeOf).toList(), false);
    queuedChanges.addAndGet(batch.changes().size());
    queue.add(() -> batch);
  }

  private static KeyChange changeOf(WatchEvent event) {
    KeyValue entry = JetcdConnection.keyValueOf(event.getKeyValue());
    return event.getEventType() == WatchEvent.EventType.DELETE
        ? KeyChange.ofDelete(entry.getKey(), entry.getModRevision())
        : KeyChange.of(entry);
  }

  private void end(Supplier<PlimsollException> reason) {
    if (ended.compareAndSet(false, true)) {
      queue.add(
          () -> {
            throw reason.get();
          });
    }
  }

  @Override
  public Optional<Batch> next(Duration timeout) {
    try {
      Optional<Batch> batch =
          Optional.ofNullable(queue.poll(timeout.toNanos(), NANOSECONDS)).map(Supplier::get);
      batch.ifPresent(taken -> queuedChanges.addAndGet(-taken.changes().size()));
      return batch;
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  @Override
  public void close() {
    if (watcher != null) {
      watcher.close();
    }
  }
}
