package dev.plimsoll.etcd.internal.snapshot;

import java.io.IOException;

/**
 * One entry of the {@code key} bucket: an {@code mvccpb.KeyValue}, of whose value only the place is
 * read. A tombstone has nothing but its key.
 */
final class StoredRevision {
  private static final int LONGEST_KEY = 1 << 24;

  // A field's number and wire type, as protobuf puts them in one byte.
  private static final int KEY = 1 << 3 | 2;
  private static final int CREATE_REVISION = 2 << 3;
  private static final int MOD_REVISION = 3 << 3;
  private static final int VERSION = 4 << 3;
  private static final int VALUE = 5 << 3 | 2;
  private static final int LEASE = 6 << 3;

  byte[] key = {};
  long createRevision;
  long modRevision;
  long valueAt;
  int valueBytes;

  private long at;

  static StoredRevision read(FileWindow file, long from, long length) throws IOException {
    StoredRevision entry = new StoredRevision();
    long end = from + length;
    entry.at = from;
    for (int last = 0; entry.at < end; ) {
      int tag = file.u8(entry.at++);
      long number = entry.varint(file);
      boolean isLength = tag == KEY || tag == VALUE;
      long most = Math.min(end - entry.at, tag == KEY ? LONGEST_KEY : Integer.MAX_VALUE);
      if (tag <= last || most < 0 || (isLength && (number < 0 || number > most))) {
        throw malformed(from);
      }
      switch (tag) {
        case KEY -> entry.key = file.bytes(entry.at, (int) number);
        case CREATE_REVISION -> entry.createRevision = number;
        case MOD_REVISION -> entry.modRevision = number;
        case VALUE -> {
          entry.valueAt = entry.at;
          entry.valueBytes = (int) number;
        }
        case VERSION, LEASE -> {}
        default -> throw malformed(from);
      }
      entry.at += isLength ? number : 0;
      last = tag;
    }
    if (entry.key.length == 0) {
      throw malformed(from);
    }
    return entry;
  }

  private long varint(FileWindow file) throws IOException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int part = file.u8(at++);
      value |= (part & 0x7fL) << shift;
      if (part < 0x80) {
        return value;
      }
    }
    throw malformed(at);
  }

  static InvalidDatabaseException malformed(long at) {
    return InvalidDatabaseException.corrupt("the entry at byte " + at + " is malformed");
  }
}
