package dev.plimsoll.core.internal.ledger;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Where the deleted keys are, so that forgetting them takes no walk over all keys. An address may
 * be here twice, or after its key has come back. Not thread-safe.
 */
final class Tombstones {
  private static final int LEAST_ROOM = 64;

  private final KeyTable keys;
  private int[] addresses = new int[LEAST_ROOM];
  private int count;
  private long newest;
  private int survivors;

  Tombstones(KeyTable keys) {
    this.keys = keys;
  }

  void add(int address, long revision) {
    if (count == addresses.length) {
      int[] real = Arrays.stream(addresses).filter(this::isTombstone).distinct().toArray();
      count = real.length;
      addresses = Arrays.copyOf(real, 2 * count + LEAST_ROOM);
    }
    addresses[count++] = address;
    newest = Math.max(newest, revision);
  }

  /** Returns whether a sweep is sure to pay for itself, if all up to this revision is settled. */
  boolean areWorthSweeping(long settled) {
    return count > 0 && (settled >= newest || count > 2 * survivors + LEAST_ROOM);
  }

  /**
   * Removes the keys that pass the test. The table may be compacted, which moves other keys too.
   */
  void sweep(IntPredicate isSettled) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int address = addresses[i];
      if (isTombstone(address)) {
        if (isSettled.test(address)) {
          keys.remove(address);
        } else {
          addresses[kept++] = address;
        }
      }
    }
    count = kept;
    survivors = kept;
    if (addresses.length > 8 * (count + LEAST_ROOM)) {
      addresses = Arrays.copyOf(addresses, 2 * count + LEAST_ROOM);
    }
    if (keys.isSparse()) {
      keys.compact();
      count = 0;
      keys.forEach(
          address -> {
            if (isTombstone(address)) {
              add(address, keys.revision(address));
            }
          });
    }
  }

  private boolean isTombstone(int address) {
    return keys.size(address) == LedgerState.GONE;
  }
}
