package dev.plimsoll.k8s.internal.client;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.spi.AbstractInterruptibleChannel;

/**
 * Lets an interrupt end a read from a socket, which would otherwise ignore it. Closing this does
 * nothing, since closing a response's stream reads it to its end, which a watch does not have.
 */
final class InterruptibleStream extends InputStream {
  private final InputStream in;
  private final Guard guard;

  /** The interrupting thread runs {@code abort}, which must make the read fail. */
  InterruptibleStream(InputStream in, Runnable abort) {
    this.in = in;
    guard = new Guard(abort);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    return guard.read(in, into, offset, length);
  }

  private static final class Guard extends AbstractInterruptibleChannel {
    private final Runnable abort;

    Guard(Runnable abort) {
      this.abort = abort;
    }

    int read(InputStream in, byte[] into, int offset, int length) throws IOException {
      begin();
      try {
        return in.read(into, offset, length);
      } finally {
        end(true);
      }
    }

    @Override
    protected void implCloseChannel() {
      abort.run();
    }
  }
}
