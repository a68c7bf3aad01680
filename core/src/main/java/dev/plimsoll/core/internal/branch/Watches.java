package dev.plimsoll.core.internal.branch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.core.internal.objects.Scope;
import dev.plimsoll.core.internal.source.Freshness;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.toolkit.DaemonThreads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/*
 * The questions whose answers a host is following.
 *
 * A listener of each type that was read finds the watches that a change concerns. A few threads ask
 * those questions again. A callback gets a thread of its own for as long as it runs, so one that
 * blocks costs a thread and delays nothing else. No thread starts before the first watch.
 */
public final class Watches implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Watches.class.getName());

  /** More than one, so that a question which waits for a first list does not hold up the rest. */
  private static final int ASKERS = 4;

  private static final long RETRY_MILLIS = 500;

  final PrivateBranches branches;
  final ScheduledThreadPoolExecutor askers =
      new ScheduledThreadPoolExecutor(
          ASKERS, DaemonThreads.named("watch"), new ThreadPoolExecutor.DiscardPolicy());
  final ExecutorService callbacks =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10_000,
          MILLISECONDS,
          new SynchronousQueue<>(),
          DaemonThreads.named("callback"),
          new ThreadPoolExecutor.DiscardPolicy());

  private final Duration resync;
  private final Set<AnswerWatch<?>> open = ConcurrentHashMap.newKeySet();
  private final Map<Scope.Need, TypeReaders> readers = new ConcurrentHashMap<>();
  private final AtomicBoolean ticking = new AtomicBoolean();
  private volatile boolean closed;

  /** Each question is also asked again at that interval, since it may rest on more than objects. */
  public Watches(PrivateBranches branches, Duration resync) {
    this.branches = branches;
    this.resync = resync;
  }

  public <A> Subscription watch(Question<A> question, Consumer<Resolution<A>> callback) {
    AnswerWatch<A> watch = new AnswerWatch<>(this, question, callback);
    open.add(watch);
    if (closed) {
      throw Freshness.closed();
    }
    if (!ticking.getAndSet(true)) {
      every(RETRY_MILLIS, () -> readers.values().forEach(TypeReaders::retryIfReadable));
      every(Math.max(1, resync.toMillis()), () -> open.forEach(AnswerWatch::wake));
    }
    watch.wake();
    return () -> {
      open.remove(watch);
      watch.close();
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The tasks only wake watches, until the end.
  private void every(long millis, Runnable task) {
    askers.scheduleWithFixedDelay(task, millis, millis, MILLISECONDS);
  }

  TypeReaders readersOf(Scope.Need need, Lister lister) {
    return readers.computeIfAbsent(need, first -> new TypeReaders(lister));
  }

  @Override
  public void close() {
    closed = true;
    open.forEach(AnswerWatch::close);
    askers.shutdownNow();
    callbacks.shutdownNow();
    for (ExecutorService threads : List.of(askers, callbacks)) {
      if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(5))) {
        LOG.log(Level.WARNING, "a watch ignores interruption, and is left running");
      }
    }
  }
}
