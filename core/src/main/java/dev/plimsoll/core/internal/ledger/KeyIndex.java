package dev.plimsoll.core.internal.ledger;

import java.util.function.IntUnaryOperator;

/*
 * Finds a record's address by its hash, with open addressing. A slot is one int, so that as much of
 * the index as possible stays in the processor's cache. The address takes as many low bits as the
 * highest one needs, and the others hold a tag from the hash, which rules out nearly every wrong
 * record unread. The price is that growing and removing must ask the records for their hashes.
 *
 * It is at most three quarters full, and while it is small at most half, since each extra probe is
 * then a mispredicted branch that costs more than the memory. Not thread-safe.
 */
final class KeyIndex {
  private static final int LEAST = 16;
  private static final int SMALL = 1 << 18;

  private final IntUnaryOperator hashByAddress;
  private int[] slots;
  private int addressMask;
  private int count;

  /** Creates an index that takes this many entries without growing. */
  KeyIndex(IntUnaryOperator hashByAddress, int expected) {
    this.hashByAddress = hashByAddress;
    int length = LEAST;
    while (expected > room(length)) {
      length = grown(length);
    }
    slots = new int[length];
  }

  private static int room(int length) {
    return length / 4 * (length < SMALL ? 2 : 3);
  }

  private static int grown(int length) {
    return length + length / 2;
  }

  int count() {
    return count;
  }

  long footprint() {
    return (long) Integer.BYTES * slots.length;
  }

  /** Returns the first slot to look in, which the hash's high bits decide. */
  int home(int hash) {
    return (int) ((Integer.toUnsignedLong(hash) * slots.length) >>> Integer.SIZE);
  }

  /** Returns the hash's low bits, moved to where an address leaves room for them. */
  private int tag(int hash) {
    return Integer.reverseBytes(hash) & ~addressMask;
  }

  int next(int slot) {
    return slot + 1 == slots.length ? 0 : slot + 1;
  }

  /** Returns the slot, from this one on, that is empty or may have the hash. */
  int seek(int slot, int hash) {
    int tag = tag(hash);
    int at = slot;
    while ((slots[at] & ~addressMask) != tag && slots[at] != 0) {
      at = next(at);
    }
    return at;
  }

  /** Returns the address in a slot, or {@link KeyTable#ABSENT} if it is empty. */
  int addressAt(int slot) {
    return (slots[slot] & addressMask) - 1;
  }

  void add(int hash, int address) {
    if (address >= addressMask) {
      widenAddresses(-1 >>> Integer.numberOfLeadingZeros(address + 1));
    }
    if (++count > room(slots.length)) {
      int[] old = slots;
      slots = new int[grown(old.length)];
      for (int entry : old) {
        if (entry != 0) {
          place(hashByAddress.applyAsInt((entry & addressMask) - 1), entry);
        }
      }
    }
    place(hash, tag(hash) | (address + 1));
  }

  private void widenAddresses(int mask) {
    int kept = ~mask | addressMask;
    for (int at = 0; at < slots.length; at++) {
      slots[at] &= kept;
    }
    addressMask = mask;
  }

  private void place(int hash, int entry) {
    int at = home(hash);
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
      int home = home(hashByAddress.applyAsInt(addressAt(at)));
      // Unsigned differences keep their order where a run wraps round the end.
      if (Integer.compareUnsigned(at - home, at - gap) >= 0) {
        slots[gap] = slots[at];
        gap = at;
      }
    }
    slots[gap] = 0;
    count--;
  }
}
