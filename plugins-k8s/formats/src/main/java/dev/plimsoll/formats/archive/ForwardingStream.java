package dev.plimsoll.formats.archive;

import java.io.IOException;
import java.io.InputStream;

/** A stream whose every read and skip goes through one method, and whose closing does nothing. */
abstract class ForwardingStream extends InputStream {
  private final byte[] one = new byte[1];

  @Override
  public final int read() throws IOException {
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public abstract int read(byte[] into, int offset, int length) throws IOException;
}
