package dev.plimsoll.etcd.internal.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.plimsoll.formats.archive.Encryption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The meta page of a bbolt file. Pages 0 and 1 each hold one, and transactions overwrite them in
 * turn.
 *
 * @param pages the high-water mark: no page from here on is in use
 * @param bothAreValid false if the other one is damaged, and may have been the newer
 */
record BoltMeta(
    int pageSize, long root, long freelist, long pages, long transaction, boolean bothAreValid) {
  /** How many of a file's first bytes hold both meta pages' marks, with pages of up to 64 KiB. */
  static final int HEAD_BYTES = (1 << 16) + BoltFile.HEADER_BYTES + Integer.BYTES;

  private static final long MAGIC = 0xED0CDAEDL;
  private static final int VERSION = 2;
  private static final int SUMMED_BYTES = 56;
  private static final int SMALLEST_PAGE = 1 << 10;
  private static final int LARGEST_PAGE = 1 << 24;

  /** Returns the newest meta page that is valid. */
  static BoltMeta read(FileWindow file, long fileSize) throws IOException {
    BoltMeta first = at(file, 0, fileSize);
    BoltMeta second = first == null ? null : at(file, first.pageSize, fileSize);
    for (int size = SMALLEST_PAGE;
        first == null && second == null && size <= LARGEST_PAGE;
        size *= 2) {
      second = at(file, size, fileSize);
    }
    if (first != null && second != null) {
      return Long.compareUnsigned(first.transaction, second.transaction) > 0 ? first : second;
    }
    BoltMeta only = first != null ? first : second;
    if (only == null) {
      throw notADatabase(file.bytes(0, (int) Math.min(fileSize, HEAD_BYTES)));
    }
    return new BoltMeta(
        only.pageSize, only.root, only.freelist, only.pages, only.transaction, false);
  }

  long sizeBytes() {
    return pages * pageSize;
  }

  private static @Nullable BoltMeta at(FileWindow file, long page, long fileSize)
      throws IOException {
    long at = page + BoltFile.HEADER_BYTES;
    if (at + SUMMED_BYTES + Long.BYTES > fileSize
        || file.u32(at) != MAGIC
        || file.u32(at + 4) != VERSION
        || file.i64(at + SUMMED_BYTES) != fnv1a(file.bytes(at, SUMMED_BYTES))) {
      return null;
    }
    long pageSize = file.u32(at + 8);
    long pages = file.i64(at + 40);
    if (pageSize < SMALLEST_PAGE
        || pageSize > LARGEST_PAGE
        || pages < 2
        || pages > Integer.MAX_VALUE) {
      return null;
    }
    return new BoltMeta(
        (int) pageSize, file.i64(at + 16), file.i64(at + 32), pages, file.i64(at + 48), true);
  }

  private static long fnv1a(byte[] bytes) {
    long hash = 0xcbf29ce484222325L;
    for (byte b : bytes) {
      hash = (hash ^ (b & 0xff)) * 0x100000001b3L;
    }
    return hash;
  }

  /** Returns whether a file that starts so has the mark of either meta page. */
  static boolean startsDatabase(byte[] head) {
    ByteBuffer bytes = ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN);
    return IntStream.iterate(0, page -> Math.max(SMALLEST_PAGE, 2 * page))
        .map(page -> page + BoltFile.HEADER_BYTES)
        .takeWhile(at -> at + Integer.BYTES <= head.length)
        .anyMatch(at -> bytes.getInt(at) == (int) MAGIC);
  }

  /** Says what the file is instead, if it is of a kind that is often given by mistake. */
  static InvalidDatabaseException notADatabase(byte[] head) {
    if (head.length == 0) {
      return new InvalidDatabaseException("is empty");
    }
    if (new String(head, ISO_8859_1).startsWith("SQLite format")) {
      return new InvalidDatabaseException(
          "is an SQLite database, such as k3s keeps without etcd, and not an etcd snapshot");
    }
    return new InvalidDatabaseException(
        startsDatabase(head)
            ? "is truncated or corrupt: neither of its two headers is sound"
            : Encryption.adviceOn(head).orElse("is not an etcd snapshot or database"));
  }
}
