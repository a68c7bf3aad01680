package dev.plimsoll.etcd.internal.snapshot;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;

/** The SHA-256 that ends a snapshot. A member's own file has none. */
final class Checksum {
  static final int BYTES = 32;

  private static final int SECTOR = 512;

  private Checksum() {}

  static boolean isPresent(long fileSize) {
    return fileSize % SECTOR == BYTES;
  }

  /** Returns whether a file of this size is whole sectors, with or without a checksum after. */
  static boolean isPlausibleSize(long fileSize) {
    return fileSize % SECTOR == 0 || isPresent(fileSize);
  }

  static boolean matches(DatabaseFile file, long fileSize)
      throws IOException, GeneralSecurityException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    ByteBuffer buffer = ByteBuffer.allocate(1 << 18);
    long end = fileSize - BYTES;
    for (long at = 0; at < end; at += buffer.position()) {
      if (file.read(buffer.clear().limit((int) Math.min(buffer.capacity(), end - at)), at) < 0) {
        return false;
      }
      digest.update(buffer.array(), 0, buffer.position());
    }
    return Arrays.equals(digest.digest(), new FileWindow(file).bytes(end, BYTES));
  }
}
