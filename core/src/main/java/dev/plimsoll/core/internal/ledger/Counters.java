package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.spi.storage.Usage;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/*
 * One resource's running sums, which one thread at a time writes and any thread reads.
 *
 * This is a sequence lock: the version is odd during a write, and a reader that sees it odd or
 * changed reads again. So a reader never sees half of a change, and the writer pays no atomic
 * instruction.
 *
 * Yet each read takes the cache line from the writer, and getting it back costs several updates. So
 * readers give way: once one has run into a write, they leave a pause between reads for as long as
 * writes keep filling it. What they read is always current; the price is that a reader in a tight
 * loop beside a writer in a tight loop gets only 50,000 answers a second.
 */
final class Counters {
  private static final VarHandle VERSION = versionHandle();
  private static final long PAUSE_NANOS = 20_000;

  /** Two writes, each of which adds two to the version. */
  private static final int BUSY = 4;

  private record Pause(long until, int version) {}

  /** How many tallies add to it. For the writer only. */
  int places;

  private int version;
  private long objects;
  private long unsized;
  private long keyBytes;
  private long valueBytes;
  private long historyBytes;
  private volatile @Nullable Pause pause;

  /** Applies a change in the size of a value: the common case. */
  void resize(long valueChange) {
    beginWrite();
    valueBytes += valueChange;
    endWrite();
  }

  void add(
      int objectChange, int unsizedChange, long keyChange, long valueChange, long historyChange) {
    beginWrite();
    objects += objectChange;
    unsized += unsizedChange;
    keyBytes += keyChange;
    valueBytes += valueChange;
    historyBytes += historyChange;
    endWrite();
  }

  Usage read(boolean withHistory) {
    Pause last = pause;
    while (last != null && System.nanoTime() - last.until < 0) {
      Thread.onSpinWait();
    }
    for (boolean collided = false; ; collided = true) {
      int before = (int) VERSION.getAcquire(this);
      Sums sums = Sums.of(objects, unsized, keyBytes, valueBytes, withHistory, historyBytes);
      VarHandle.loadLoadFence();
      if ((before & 1) == 0 && before == (int) VERSION.getOpaque(this)) {
        if (collided || (last != null && before - last.version >= BUSY)) {
          pause = new Pause(System.nanoTime() + PAUSE_NANOS, before);
        } else if (last != null) {
          pause = null;
        }
        return sums;
      }
      Thread.onSpinWait();
    }
  }

  private void beginWrite() {
    VERSION.setOpaque(this, version + 1);
    VarHandle.storeStoreFence();
  }

  private void endWrite() {
    VERSION.setRelease(this, version + 1);
  }

  private static VarHandle versionHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(Counters.class, "version", int.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Counters.version", e);
    }
  }
}
