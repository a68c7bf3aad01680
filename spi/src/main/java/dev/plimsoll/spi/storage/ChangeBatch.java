package dev.plimsoll.spi.storage;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Objects;

/** A reusable list of puts and deletes. It holds its keys without copying. Not thread-safe. */
public final class ChangeBatch {
  private static final int DELETED = -1;

  private byte[][] keys = new byte[16][];
  private int[] valueBytes = new int[16];
  private long[] revisions = new long[16];
  private int size;

  /** Creates an empty batch. */
  public ChangeBatch() {}

  /** Adds a put, and returns this batch. */
  public ChangeBatch put(byte[] key, int valueBytes, long revision) {
    if (valueBytes < 0) {
      throw new IllegalArgumentException("negative size: " + valueBytes);
    }
    return add(key, valueBytes, revision);
  }

  /** Adds a delete, and returns this batch. */
  public ChangeBatch delete(byte[] key, long revision) {
    return add(key, DELETED, revision);
  }

  private ChangeBatch add(byte[] key, int bytes, long revision) {
    if (revision <= 0) {
      throw new IllegalArgumentException("a revision must be positive, not " + revision);
    }
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
      valueBytes = Arrays.copyOf(valueBytes, 2 * size);
      revisions = Arrays.copyOf(revisions, 2 * size);
    }
    keys[size] = requireNonNull(key);
    valueBytes[size] = bytes;
    revisions[size++] = revision;
    return this;
  }

  /** Empties the batch and keeps its capacity. */
  public void clear() {
    Arrays.fill(keys, 0, size, null);
    size = 0;
  }

  /** Returns the number of changes. */
  public int size() {
    return size;
  }

  /** Returns the key of the change at an index. */
  public byte[] key(int index) {
    return keys[Objects.checkIndex(index, size)];
  }

  /** Returns whether the change at an index is a delete. */
  public boolean isDelete(int index) {
    return valueBytes(index) == DELETED;
  }

  /** Returns the size that the change at an index puts; negative for a delete. */
  public int valueBytes(int index) {
    return valueBytes[Objects.checkIndex(index, size)];
  }

  /** Returns the revision of the change at an index. */
  public long revision(int index) {
    return revisions[Objects.checkIndex(index, size)];
  }
}
