package dev.plimsoll.core.internal.ledger;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.spi.PlimsollException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;

/*
 * A hash table from keys to a revision, a size and a tally's number, with no object per key.
 *
 * Records lie end to end in chunks of bytes: revision (8 bytes), size (4), tally (3), key length
 * (1, or 255 and then 4 more), key. An open-addressed index holds each record's hash and address in
 * one long, so that a look-up costs two cache misses, the second of which brings the key to compare
 * and the fields to change, and growing the index touches no record.
 *
 * Nothing is removed singly: retain() slides the survivors together. Not thread-safe.
 */
final class KeyTable {
  static final int ABSENT = -1;
  static final int MOST_TALLIES = 1 << 24;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int SIZE_AT = 8;
  private static final int TALLY_AT = 12;
  private static final int LENGTH_AT = 15;
  private static final int KEY_AT = 16;
  private static final int LONG_KEY = 255;

  // An address is a chunk's number and, in 16 bits, an offset in units of 4 bytes. Chunks are
  // small enough never to be humongous to G1.
  private static final int CHUNK_BYTES = 1 << 18;
  private static final int MOST_CHUNKS = Short.MAX_VALUE;
  private static final int FEWEST_SLOTS = 16;

  // Unknown to whoever names the keys, so that they cannot choose ones that collide.
  private final long seed = ThreadLocalRandom.current().nextLong();

  private long[] slots = new long[FEWEST_SLOTS];
  private byte[][] chunks = new byte[1][];
  private int[] used = new int[1];
  private int chunkCount;
  private int count;

  int count() {
    return count;
  }

  /** Returns the bytes held in arrays. */
  long footprint() {
    return 8L * slots.length + Arrays.stream(chunks, 0, chunkCount).mapToLong(c -> c.length).sum();
  }

  int hash(byte[] key) {
    return hash(key, 0, key.length);
  }

  private int hash(byte[] bytes, int from, int length) {
    int end = from + length;
    long state = seed + length;
    long first = 0;
    long second = 0;
    if (length >= 16) {
      for (int at = from; at < end - 16; at += 16) {
        state = fold((long) LONG.get(bytes, at) ^ seed, (long) LONG.get(bytes, at + 8) ^ state);
      }
      first = (long) LONG.get(bytes, end - 16);
      second = (long) LONG.get(bytes, end - 8);
    } else {
      for (int at = from; at < end; at++) {
        second = second << 8 | first >>> 56;
        first = first << 8 | (bytes[at] & 0xff);
      }
    }
    return (int) fold(fold(first ^ seed, second ^ state), 0x9E3779B97F4A7C15L);
  }

  private static long fold(long a, long b) {
    return a * b ^ Math.multiplyHigh(a, b);
  }

  /** Returns the address of the key's record, or {@link #ABSENT}. Whole keys are compared. */
  int find(byte[] key, int hash) {
    long[] slots = this.slots;
    for (int i = home(hash, slots); slots[i] != 0; i = next(i, slots)) {
      if ((int) (slots[i] >>> 32) == hash) {
        int address = (int) slots[i] - 1;
        byte[] chunk = chunk(address);
        int start = keyStart(chunk, offset(address));
        if (Arrays.equals(
            chunk, start, start + keyLength(chunk, offset(address)), key, 0, key.length)) {
          return address;
        }
      }
    }
    return ABSENT;
  }

  /**
   * Reads what finding these hashes will read. The loads do not depend on each other, so their
   * cache misses overlap. The result means nothing, but must be kept or the loads are optimised
   * away.
   */
  long prefetch(int[] hashes, int length) {
    long[] slots = this.slots;
    long sum = 0;
    for (int h = 0; h < length; h++) {
      sum += slots[home(hashes[h], slots)];
    }
    for (int h = 0; h < length; h++) {
      int i = home(hashes[h], slots);
      while (slots[i] != 0 && (int) (slots[i] >>> 32) != hashes[h]) {
        i = next(i, slots);
      }
      if (slots[i] != 0) {
        int address = (int) slots[i] - 1;
        byte[] chunk = chunk(address);
        // A typical record straddles two cache lines.
        sum += chunk[offset(address)] + chunk[Math.min(offset(address) + 60, chunk.length - 1)];
      }
    }
    return sum;
  }

  /** Adds a key that is absent, with all fields 0, and returns its address. */
  int add(byte[] key, int hash) {
    int address = allocate(recordBytes(key.length));
    byte[] chunk = chunk(address);
    int at = offset(address);
    chunk[at + LENGTH_AT] = (byte) Math.min(key.length, LONG_KEY);
    if (key.length >= LONG_KEY) {
      INT.set(chunk, at + KEY_AT, key.length);
    }
    System.arraycopy(key, 0, chunk, keyStart(chunk, at), key.length);
    index(hash, address);
    return address;
  }

  long revision(int address) {
    return (long) LONG.get(chunk(address), offset(address));
  }

  int size(int address) {
    return (int) INT.get(chunk(address), offset(address) + SIZE_AT);
  }

  int tally(int address) {
    return (int) INT.get(chunk(address), offset(address) + TALLY_AT) & (MOST_TALLIES - 1);
  }

  void set(int address, long revision, int size) {
    byte[] chunk = chunk(address);
    LONG.set(chunk, offset(address), revision);
    INT.set(chunk, offset(address) + SIZE_AT, size);
  }

  void setTally(int address, int tally) {
    byte[] chunk = chunk(address);
    INT.set(chunk, offset(address) + TALLY_AT, chunk[offset(address) + LENGTH_AT] << 24 | tally);
  }

  byte[] key(int address) {
    byte[] chunk = chunk(address);
    int start = keyStart(chunk, offset(address));
    return Arrays.copyOfRange(chunk, start, start + keyLength(chunk, offset(address)));
  }

  boolean keyStartsWith(int address, byte[] prefix) {
    byte[] chunk = chunk(address);
    int start = keyStart(chunk, offset(address));
    return keyLength(chunk, offset(address)) >= prefix.length
        && Arrays.equals(chunk, start, start + prefix.length, prefix, 0, prefix.length);
  }

  /** Visits every record's address. The visitor may change fields, but may not add keys. */
  void forEach(IntConsumer visitor) {
    for (int c = 0; c < chunkCount; c++) {
      for (int at = 0; at < used[c]; at += recordBytes(keyLength(chunks[c], at))) {
        visitor.accept(address(c, at));
      }
    }
  }

  /** Keeps only the records that pass, at new addresses, and gives back the memory of the rest. */
  void retain(IntPredicate keep) {
    KeyTable kept = new KeyTable();
    for (int c = 0; c < chunkCount; c++) {
      byte[] chunk = chunks[c];
      for (int at = 0, length; at < used[c]; at += recordBytes(length)) {
        length = keyLength(chunk, at);
        if (keep.test(address(c, at))) {
          int address = kept.allocate(recordBytes(length));
          System.arraycopy(chunk, at, kept.chunk(address), offset(address), recordBytes(length));
          kept.index(hash(chunk, keyStart(chunk, at), length), address);
        }
      }
      // Released as we go, so that the peak is little above what was held before.
      Arrays.fill(chunks, c, c + 1, null);
    }
    slots = kept.slots;
    chunks = kept.chunks;
    used = kept.used;
    chunkCount = kept.chunkCount;
    count = kept.count;
  }

  private int allocate(int bytes) {
    if (chunkCount == 0 || bytes > CHUNK_BYTES - used[chunkCount - 1]) {
      if (chunkCount == MOST_CHUNKS) {
        throw new PlimsollException(INVALID_INPUT, "the store has more than 8 GiB of keys");
      }
      if (chunkCount == chunks.length) {
        chunks = Arrays.copyOf(chunks, 2 * chunkCount);
        used = Arrays.copyOf(used, 2 * chunkCount);
      }
      chunks[chunkCount++] = new byte[Math.max(bytes, CHUNK_BYTES)];
    }
    int address = address(chunkCount - 1, used[chunkCount - 1]);
    used[chunkCount - 1] += bytes;
    return address;
  }

  /** Keeps the index between a half and three quarters full. */
  private void index(int hash, int address) {
    if (++count > slots.length / 4 * 3) {
      long[] larger = new long[slots.length + slots.length / 2];
      for (long slot : slots) {
        if (slot != 0) {
          place(slot, larger);
        }
      }
      slots = larger;
    }
    place((long) hash << 32 | (address + 1), slots);
  }

  private static void place(long slot, long[] slots) {
    int i = home((int) (slot >>> 32), slots);
    while (slots[i] != 0) {
      i = next(i, slots);
    }
    slots[i] = slot;
  }

  private static int home(int hash, long[] slots) {
    return (int) ((Integer.toUnsignedLong(hash) * slots.length) >>> 32);
  }

  private static int next(int i, long[] slots) {
    return i + 1 == slots.length ? 0 : i + 1;
  }

  private static int address(int chunk, int offset) {
    return chunk << 16 | offset >>> 2;
  }

  private byte[] chunk(int address) {
    return chunks[address >>> 16];
  }

  private static int offset(int address) {
    return (address & 0xffff) << 2;
  }

  private static int keyLength(byte[] chunk, int at) {
    int length = chunk[at + LENGTH_AT] & 0xff;
    return length < LONG_KEY ? length : (int) INT.get(chunk, at + KEY_AT);
  }

  private static int keyStart(byte[] chunk, int at) {
    return at + KEY_AT + (chunk[at + LENGTH_AT] == (byte) LONG_KEY ? Integer.BYTES : 0);
  }

  private static int recordBytes(int keyLength) {
    return (KEY_AT + (keyLength < LONG_KEY ? 0 : Integer.BYTES) + keyLength + 3) & ~3;
  }
}
