package dev.plimsoll.core.internal.ledger;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.spi.PlimsollException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;

/*
 * A hash table from keys to a revision, a size and a tally, with no object per key.
 *
 * Records lie end to end in chunks of bytes:
 *
 *   revision (8 bytes), size (4), hash (4), tally's number (3), length of the key's head (1),
 *   length of its tail (1, or 255 and then 4 more), tail
 *
 * The head is what the key shares with its tally's stem, and is stored only there. For Kubernetes
 * that is the prefix, the resource and the namespace: about half of a key. The cache miss that
 * brings the tail to compare also brings the fields to change.
 *
 * A removed record joins a list of the free ones of its length, which the next such key reuses.
 * If they pile up, compact() slides the others together. Not thread-safe.
 */
final class KeyTable {
  static final int ABSENT = -1;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int SIZE_AT = 8;
  private static final int HASH_AT = 12;
  private static final int TALLY_AT = 16;
  private static final int TALLY_MASK = (1 << 24) - 1;
  private static final int HEAD_LENGTH_AT = 19;
  private static final int TAIL_LENGTH_AT = 20;
  private static final int TAIL_AT = 21;
  private static final int LONG_TAIL = 255;

  /** In place of a size. A free record has the address of the next in place of its revision. */
  private static final int FREE = Integer.MIN_VALUE;

  // An address is a chunk's number and, in 16 bits, an offset in units of 4 bytes. Chunks are
  // small enough never to be humongous to G1.
  private static final int UNIT = 4;
  private static final int CHUNK_BYTES = 1 << 18;
  private static final int MOST_CHUNKS = Short.MAX_VALUE;

  // The seed is random, so that whoever names the keys cannot choose ones that collide.
  private final long seed = ThreadLocalRandom.current().nextLong();

  private final Tallies tallies;
  private final int[] firstFree = new int[recordBytes(LONG_TAIL - 1) / UNIT + 1];
  private KeyIndex index = new KeyIndex(this::hashAt, 0);
  private byte[][] chunks = new byte[1][];
  private int[] used = new int[1];
  private int chunkCount;
  private long liveBytes;
  private long freeBytes;

  KeyTable(Tallies tallies) {
    this.tallies = tallies;
    Arrays.fill(firstFree, ABSENT);
  }

  /** Returns the bytes held in arrays. */
  long footprint() {
    return index.footprint() + Arrays.stream(chunks, 0, chunkCount).mapToLong(c -> c.length).sum();
  }

  int hash(byte[] key) {
    return KeyBytes.hash(seed, key);
  }

  private int hashAt(int address) {
    return (int) INT.get(chunk(address), offset(address) + HASH_AT);
  }

  /** Returns the address of the key's record, or {@link #ABSENT}. Whole keys are compared. */
  int find(byte[] key, int hash) {
    KeyIndex index = this.index;
    for (int slot = index.home(hash); ; slot = index.next(slot)) {
      slot = index.seek(slot, hash);
      int address = index.addressAt(slot);
      if (address == ABSENT || holds(address, key)) {
        return address;
      }
    }
  }

  private boolean holds(int address, byte[] key) {
    byte[] chunk = chunk(address);
    int at = offset(address);
    int head = headLength(chunk, at);
    int tail = tailLength(chunk, at);
    return head + tail == key.length
        && KeyBytes.equal(key, head, chunk, at + headerBytes(tail), tail)
        && KeyBytes.equal(key, 0, tally(address).stem, 0, head);
  }

  /**
   * Reads what finding these hashes will read. The loads do not depend on each other, so their
   * cache misses overlap. The result means nothing, but must be kept or the loads are optimised
   * away.
   */
  long prefetch(int[] hashes, int[] scratch, int length) {
    KeyIndex index = this.index;
    long sum = 0;
    for (int i = 0; i < length; i++) {
      sum += index.addressAt(index.home(hashes[i]));
    }
    for (int i = 0; i < length; i++) {
      scratch[i] = index.addressAt(index.seek(index.home(hashes[i]), hashes[i]));
    }
    for (int i = 0; i < length; i++) {
      if (scratch[i] != ABSENT) {
        byte[] chunk = chunk(scratch[i]);
        int at = offset(scratch[i]);
        // A record often straddles two cache lines.
        sum += chunk[at] + chunk[Math.min(at + 40, chunk.length - 1)];
      }
    }
    return sum;
  }

  /** Adds a key that is absent, with its revision and size 0, and returns its address. */
  int add(byte[] key, int hash, Tally tally) {
    // A tail of at least one step is quicker to compare than a shorter one.
    int most = Math.max(0, Math.min(tally.stem.length, key.length - KeyBytes.STEP));
    int mismatch = Arrays.mismatch(key, 0, most, tally.stem, 0, most);
    int head = mismatch < 0 ? most : mismatch;
    int tail = key.length - head;
    int address = allocate(recordBytes(tail));
    byte[] chunk = chunk(address);
    int at = offset(address);
    set(address, 0, 0);
    INT.set(chunk, at + HASH_AT, hash);
    INT.set(chunk, at + TALLY_AT, head << 24 | tally.number);
    chunk[at + TAIL_LENGTH_AT] = (byte) Math.min(tail, LONG_TAIL);
    if (tail >= LONG_TAIL) {
      INT.set(chunk, at + TAIL_AT, tail);
    }
    System.arraycopy(key, head, chunk, at + headerBytes(tail), tail);
    index.add(hash, address);
    tallies.retain(tally);
    return address;
  }

  /** Removes a key. Until its address is reused, its size reads as a marker that no key has. */
  void remove(int address) {
    int bytes = recordBytes(tailLength(chunk(address), offset(address)));
    index.remove(hashAt(address), address);
    tallies.release(tally(address));
    liveBytes -= bytes;
    freeBytes += bytes;
    boolean reusable = bytes / UNIT < firstFree.length;
    set(address, reusable ? firstFree[bytes / UNIT] : ABSENT, FREE);
    if (reusable) {
      firstFree[bytes / UNIT] = address;
    }
  }

  long revision(int address) {
    return (long) LONG.get(chunk(address), offset(address));
  }

  int size(int address) {
    return (int) INT.get(chunk(address), offset(address) + SIZE_AT);
  }

  Tally tally(int address) {
    return tallies.get((int) INT.get(chunk(address), offset(address) + TALLY_AT) & TALLY_MASK);
  }

  void set(int address, long revision, int size) {
    byte[] chunk = chunk(address);
    LONG.set(chunk, offset(address), revision);
    INT.set(chunk, offset(address) + SIZE_AT, size);
  }

  byte[] key(int address) {
    byte[] chunk = chunk(address);
    int at = offset(address);
    int head = headLength(chunk, at);
    int tail = tailLength(chunk, at);
    byte[] key = Arrays.copyOf(tally(address).stem, head + tail);
    System.arraycopy(chunk, at + headerBytes(tail), key, head, tail);
    return key;
  }

  int keyLength(int address) {
    return headLength(chunk(address), offset(address))
        + tailLength(chunk(address), offset(address));
  }

  boolean keyStartsWith(int address, byte[] prefix) {
    byte[] chunk = chunk(address);
    int at = offset(address);
    int tail = tailLength(chunk, at);
    int inHead = Math.min(prefix.length, headLength(chunk, at));
    int inTail = prefix.length - inHead;
    return inTail <= tail
        && KeyBytes.equal(prefix, 0, tally(address).stem, 0, inHead)
        && KeyBytes.equal(prefix, inHead, chunk, at + headerBytes(tail), inTail);
  }

  /** Visits every record's address. The visitor may change fields, but may not add keys. */
  void forEach(IntConsumer visitor) {
    for (int c = 0; c < chunkCount; c++) {
      for (int at = 0; at < used[c]; at += recordBytes(tailLength(chunks[c], at))) {
        if (size(address(c, at)) != FREE) {
          visitor.accept(address(c, at));
        }
      }
    }
  }

  /** Returns whether compacting would give back enough to pay for itself. */
  boolean isSparse() {
    return freeBytes > CHUNK_BYTES && freeBytes > liveBytes / 3;
  }

  /** Moves every record to a new address, and gives back the memory of the free ones. */
  void compact() {
    KeyTable packed = new KeyTable(tallies);
    for (int c = 0; c < chunkCount; c++) {
      byte[] chunk = chunks[c];
      for (int at = 0, bytes; at < used[c]; at += bytes) {
        bytes = recordBytes(tailLength(chunk, at));
        if (size(address(c, at)) != FREE) {
          int address = packed.allocate(bytes);
          System.arraycopy(chunk, at, packed.chunk(address), offset(address), bytes);
        }
      }
      // Each chunk is released once it is copied, so the peak is little above what was held.
      Arrays.fill(chunks, c, c + 1, null);
    }
    chunks = packed.chunks;
    used = packed.used;
    chunkCount = packed.chunkCount;
    freeBytes = 0;
    Arrays.fill(firstFree, ABSENT);
    index = new KeyIndex(this::hashAt, index.count());
    forEach(address -> index.add(hashAt(address), address));
  }

  private int allocate(int bytes) {
    int address = bytes / UNIT < firstFree.length ? firstFree[bytes / UNIT] : ABSENT;
    if (address == ABSENT) {
      address = append(bytes);
    } else {
      firstFree[bytes / UNIT] = (int) revision(address);
      freeBytes -= bytes;
    }
    liveBytes += bytes;
    return address;
  }

  private int append(int bytes) {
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

  private static int address(int chunk, int offset) {
    return chunk << 16 | offset / UNIT;
  }

  private byte[] chunk(int address) {
    return chunks[address >>> 16];
  }

  private static int offset(int address) {
    return (address & 0xffff) * UNIT;
  }

  private static int headLength(byte[] chunk, int at) {
    return chunk[at + HEAD_LENGTH_AT] & 0xff;
  }

  private static int tailLength(byte[] chunk, int at) {
    int length = chunk[at + TAIL_LENGTH_AT] & 0xff;
    return length < LONG_TAIL ? length : (int) INT.get(chunk, at + TAIL_AT);
  }

  private static int headerBytes(int tailLength) {
    return tailLength < LONG_TAIL ? TAIL_AT : TAIL_AT + Integer.BYTES;
  }

  private static int recordBytes(int tailLength) {
    return (headerBytes(tailLength) + tailLength + UNIT - 1) & -UNIT;
  }
}
