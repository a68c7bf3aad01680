package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.spi.storage.Usage;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.OptionalLong;

/*
 * Running sums that one thread at a time writes and any thread reads.
 *
 * This is a sequence lock: the version is odd during a write, and a reader that sees it odd or
 * changed reads again. So a reader never sees half of a change and never makes the writer wait,
 * and the writer pays no atomic instruction. The price is that a reader may spin briefly.
 */
final class Counters {
  private static final VarHandle VERSION = versionHandle();

  private int version;
  private long objects;
  private long unsized;
  private long keyBytes;
  private long valueBytes;
  private long historyBytes;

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

  /** For the writer only. */
  boolean isEmpty() {
    return objects == 0 && historyBytes == 0;
  }

  Usage read(boolean withHistory) {
    while (true) {
      int before = (int) VERSION.getAcquire(this);
      Sums sums =
          new Sums(
              objects,
              unsized,
              keyBytes,
              valueBytes,
              withHistory ? OptionalLong.of(historyBytes) : OptionalLong.empty());
      VarHandle.loadLoadFence();
      if ((before & 1) == 0 && before == (int) VERSION.getOpaque(this)) {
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
