package dev.plimsoll.core.internal.ledger;

/*
 * Finds a record's address by its hash: open addressing, with both in one long, so that neither
 * growing nor removing touches a record. It is at most three quarters full, and while it is small
 * at most half, since each extra probe is then a mispredicted branch that costs more than the
 * memory. Not thread-safe.
 */
final class KeyIndex {
  private static final int SMALL = 1 << 18;

  private long[] slots;
  private int count;

  KeyIndex(int expected) {
    slots = new long[16 + expected + expected / 2];
  }

  int count() {
    return count;
  }

  long footprint() {
    return (long) Long.BYTES * slots.length;
  }

  /** Returns the first slot to look in. */
  int home(int hash) {
    return (int) ((Integer.toUnsignedLong(hash) * slots.length) >>> Integer.SIZE);
  }

  int next(int slot) {
    return slot + 1 == slots.length ? 0 : slot + 1;
  }

  /** Returns the slot, from this one on, that is empty or has the hash. */
  int seek(int slot, int hash) {
    int at = slot;
    while (hashAt(at) != hash && slots[at] != 0) {
      at = next(at);
    }
    return at;
  }

  /** Returns the address in a slot, or {@link KeyTable#ABSENT} if it is empty. */
  int addressAt(int slot) {
    return (int) slots[slot] - 1;
  }

  private int hashAt(int slot) {
    return (int) (slots[slot] >>> Integer.SIZE);
  }

  void add(int hash, int address) {
    if (++count > slots.length / 4 * (slots.length < SMALL ? 2 : 3)) {
      long[] old = slots;
      slots = new long[old.length + old.length / 2];
      for (long entry : old) {
        if (entry != 0) {
          place(entry);
        }
      }
    }
    place((long) hash << Integer.SIZE | (address + 1));
  }

  private void place(long entry) {
    int at = home((int) (entry >>> Integer.SIZE));
    while (slots[at] != 0) {
      at = next(at);
    }
    slots[at] = entry;
  }

  /** Closes the gap with the entries after it that belong before it, so that no marker is left. */
  void remove(int hash, int address) {
    int gap = home(hash);
    while (addressAt(gap) != address) {
      gap = next(gap);
    }
    for (int at = next(gap); slots[at] != 0; at = next(at)) {
      // Unsigned differences keep their order where a run wraps round the end.
      if (Integer.compareUnsigned(at - home(hashAt(at)), at - gap) >= 0) {
        slots[gap] = slots[at];
        gap = at;
      }
    }
    slots[gap] = 0;
    count--;
  }
}
