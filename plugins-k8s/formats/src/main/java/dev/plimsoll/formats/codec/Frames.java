package dev.plimsoll.formats.codec;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Reads pieces of known length from a stream, each into the same buffer. */
final class Frames {
  /** The largest object that is read. By default etcd stores none above 1.5 MiB. */
  static final int LARGEST = 64 << 20;

  private final InputStream in;
  private byte[] buffer = new byte[1 << 14];

  Frames(InputStream in) {
    this.in = in;
  }

  /** Returns the next bytes, which are valid until the next call. */
  Bytes next(int length) throws IOException {
    if (length < 0 || length > LARGEST) {
      throw tooLarge();
    }
    if (length > buffer.length) {
      buffer = new byte[Math.max(length, 2 * buffer.length)];
    }
    if (in.readNBytes(buffer, 0, length) < length) {
      throw cutShort();
    }
    return new Bytes(buffer, 0, length);
  }

  static IOException tooLarge() {
    return new IOException("an object is larger than the limit of " + (LARGEST >> 20) + " MiB");
  }

  static IOException cutShort() {
    return new EOFException("the answer ends in the middle of an object");
  }
}
