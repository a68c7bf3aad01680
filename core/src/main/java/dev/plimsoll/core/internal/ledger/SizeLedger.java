package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.core.Storage;
import dev.plimsoll.core.internal.source.Freshness;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.KeySource;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StoreFacts;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/*
 * Any thread may write; writers take this object's monitor, once for a whole batch. Reading one
 * resource takes no lock (see Counters). Reports take the monitor, so their rows add up.
 *
 * A reload is built aside and swapped in, so a reader may lag the store but never sees half of a
 * list. The price is twice the memory meanwhile.
 */
public final class SizeLedger implements StorageSink, AutoCloseable {
  // Enough misses to overlap, and few enough lines that they stay in the first-level cache.
  private static final int PREFETCH = 64;

  private final KeyLayout layout;
  private final Freshness freshness;
  private final KeySourcePoller keySources;
  private final LedgerReader reader;
  private final List<Meter> meters = new ArrayList<>();
  private final int[] hashes = new int[PREFETCH];

  private final int[] scratch = new int[PREFETCH];
  private LedgerState state;
  private volatile StoreFacts facts = StoreFacts.NONE;
  private volatile OptionalDouble progress = OptionalDouble.empty();

  @SuppressWarnings("UnusedVariable") // Keeps the prefetching loads alive.
  private long prefetched;

  /** Creates an empty ledger that has no picture yet. */
  public SizeLedger(
      String name, KeyLayout layout, StorageSource source, Duration keyInterval, Clock clock) {
    this.layout = layout;
    freshness = new Freshness(name);
    state = new LedgerState(layout, false);
    keySources = new KeySourcePoller(keyInterval, this::reconcile);
    reader = new LedgerReader(this, state.byResource(), freshness, source, clock);
  }

  public Storage reader() {
    return reader;
  }

  @Override
  public synchronized void put(byte[] key, int valueBytes, long revision) {
    LedgerState state = this.state;
    state.put(key, state.keys().hash(key), checkSize(valueBytes), checkRevision(revision));
  }

  @Override
  public synchronized void delete(byte[] key, long revision) {
    LedgerState state = this.state;
    state.delete(key, state.keys().hash(key), checkRevision(revision));
  }

  @Override
  public synchronized void apply(ChangeBatch batch) {
    LedgerState state = this.state;
    for (int from = 0; from < batch.size(); from += PREFETCH) {
      int length = Math.min(PREFETCH, batch.size() - from);
      for (int i = 0; i < length; i++) {
        hashes[i] = state.keys().hash(batch.key(from + i));
      }
      prefetched += state.keys().prefetch(hashes, scratch, length);
      for (int i = 0, at = from; i < length; i++, at++) {
        long revision = batch.revision(at);
        if (batch.isDelete(at)) {
          state.delete(batch.key(at), hashes[i], revision);
        } else {
          state.put(batch.key(at), hashes[i], batch.valueBytes(at), revision);
        }
      }
    }
  }

  @Override
  public synchronized void reconcile(KeySet keys) {
    state.reconcile(keys);
  }

  @Override
  public void keySource(String name, KeySource source) {
    keySources.set(name, source);
  }

  @Override
  public Reload reload() {
    return new Aside(new LedgerState(layout, false));
  }

  @Override
  public Reload replay() {
    return new Aside(new LedgerState(layout, true));
  }

  @Override
  public synchronized void caughtUp(long revision) {
    state.caughtUp(revision);
    if (progress.isPresent()) {
      progress = OptionalDouble.empty();
    }
    freshness.synced();
  }

  @Override
  public void behind(String why) {
    freshness.behind(why);
  }

  @Override
  public void failed(PlimsollException cause) {
    progress = OptionalDouble.empty();
    freshness.failed(cause);
  }

  @Override
  public void describe(StoreFacts facts) {
    this.facts = facts;
  }

  @Override
  public void close() {
    keySources.close();
    failed(Freshness.closed());
  }

  boolean isKubernetes() {
    return layout.isKubernetes();
  }

  StoreFacts facts() {
    return facts;
  }

  OptionalDouble progress() {
    return progress;
  }

  /** Looks at the picture while nobody writes. */
  synchronized <T> T inspect(Function<LedgerState, T> look) {
    return look.apply(state);
  }

  synchronized Meter openMeter() {
    Meter meter = new Meter(this::closeMeter);
    meters.add(meter);
    attachMeters();
    return meter;
  }

  private synchronized void closeMeter(Meter meter) {
    meters.remove(meter);
    attachMeters();
  }

  private void attachMeters() {
    state.observe(
        meters.isEmpty()
            ? null
            : (key, place, bytes) -> meters.forEach(meter -> meter.count(key, place, bytes)));
  }

  private static int checkSize(int valueBytes) {
    if (valueBytes < 0) {
      throw new IllegalArgumentException("negative size: " + valueBytes);
    }
    return valueBytes;
  }

  private static long checkRevision(long revision) {
    if (revision <= 0) {
      throw new IllegalArgumentException("a revision must be positive, not " + revision);
    }
    return revision;
  }

  private final class Aside implements Reload {
    private @Nullable LedgerState next;

    Aside(LedgerState next) {
      this.next = next;
    }

    @Override
    public boolean put(byte[] key, int valueBytes, long revision) {
      return next()
              .put(key, next().keys().hash(key), checkSize(valueBytes), checkRevision(revision))
          != LedgerState.GONE;
    }

    @Override
    public boolean delete(byte[] key, long revision) {
      return next().delete(key, next().keys().hash(key), checkRevision(revision))
          != LedgerState.GONE;
    }

    @Override
    public void progress(long done, long total) {
      progress = OptionalDouble.of(done >= total ? 1 : (double) done / total);
    }

    @Override
    public void commit(long revision) {
      swapIn(revision, freshness::synced);
    }

    @Override
    public void commitBehind(long revision, String why) {
      swapIn(revision, () -> freshness.syncedButBehind(why));
    }

    private void swapIn(long revision, Runnable announce) {
      next().caughtUp(revision);
      synchronized (SizeLedger.this) {
        state = next();
        reader.show(state.byResource());
        attachMeters();
        progress = OptionalDouble.empty();
        announce.run();
      }
      next = null;
    }

    private LedgerState next() {
      if (next == null) {
        throw new IllegalStateException("this reload has been committed");
      }
      return next;
    }
  }
}
