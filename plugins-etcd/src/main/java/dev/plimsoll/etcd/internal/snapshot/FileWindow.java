package dev.plimsoll.etcd.internal.snapshot;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads little-endian numbers and short strings anywhere in a file, through one small buffer. What
 * lies between is skipped, so the size of a value costs no memory. The file is not mapped, because
 * a mapping counts as resident, cannot be released, and crashes its reader if the file shrinks.
 */
final class FileWindow {
  private static final int CAPACITY = 1 << 16;
  private static final int LEAST_READ = 1 << 12;

  private final DatabaseFile file;
  private final ByteBuffer buffer =
      ByteBuffer.allocateDirect(CAPACITY).order(ByteOrder.LITTLE_ENDIAN).limit(0);
  private long start;

  FileWindow(DatabaseFile file) {
    this.file = file;
  }

  int u8(long position) throws IOException {
    return Byte.toUnsignedInt(buffer.get(load(position, 1)));
  }

  int u16(long position) throws IOException {
    return Short.toUnsignedInt(buffer.getShort(load(position, 2)));
  }

  long u32(long position) throws IOException {
    return Integer.toUnsignedLong(buffer.getInt(load(position, 4)));
  }

  long i64(long position) throws IOException {
    return buffer.getLong(load(position, 8));
  }

  byte[] bytes(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    copy(position, length, bytes);
    return bytes;
  }

  /** Copies a span to the start of an array. */
  void copy(long position, int length, byte[] into) throws IOException {
    for (int done = 0; done < length; done += CAPACITY) {
      int part = Math.min(CAPACITY, length - done);
      buffer.get(load(position + done, part), into, done, part);
    }
  }

  /** Loads as much of a span as fits, in one read, because most of it is about to be wanted. */
  void readAhead(long position, long length) throws IOException {
    load(position, (int) Math.min(length, CAPACITY));
  }

  /** Drops what is buffered, so that the next read shows the file as it is by then. */
  void forget() {
    buffer.limit(0);
  }

  /** Returns where in the buffer the span is. */
  private int load(long position, int length) throws IOException {
    if (position < start || position + length > start + buffer.limit()) {
      start = position;
      buffer.clear().limit(Math.max(length, LEAST_READ));
      while (buffer.position() < length) {
        if (file.read(buffer, position + buffer.position()) < 0) {
          buffer.limit(0);
          throw new InvalidDatabaseException(
              "is truncated: it ends before byte " + (position + length));
        }
      }
      buffer.flip();
    }
    return (int) (position - start);
  }
}
