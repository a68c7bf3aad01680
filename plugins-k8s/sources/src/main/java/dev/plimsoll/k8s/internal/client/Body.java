package dev.plimsoll.k8s.internal.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.plimsoll.toolkit.Threads;
import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * A response's body as a stream. The HTTP client's thread adds chunks only as one reader asks for
 * them, so a large response is never held whole.
 */
final class Body extends InputStream implements AsyncBody.Consumer<List<ByteBuffer>> {
  private static final List<ByteBuffer> END = new ArrayList<>();

  private final BlockingQueue<List<ByteBuffer>> arrived = new LinkedBlockingQueue<>();
  private final Deque<ByteBuffer> unread = new ArrayDeque<>();
  private final Duration silence;
  private @Nullable AsyncBody source;
  private volatile @Nullable Throwable failure;
  private boolean ended;

  /** A read fails after this much silence. */
  Body(Duration silence) {
    this.silence = silence;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback is all that is wanted of it.
  void readFrom(AsyncBody body) {
    source = body;
    body.done()
        .whenComplete(
            (nothing, cause) -> {
              failure = cause;
              arrived.add(END);
            });
    body.consume();
  }

  @Override
  public void consume(List<ByteBuffer> chunks, AsyncBody body) {
    arrived.add(chunks);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (unread.isEmpty()) {
      if (ended) {
        if (failure != null) {
          throw new IOException("the connection was lost", failure);
        }
        return -1;
      }
      takeChunks();
    }
    ByteBuffer chunk = unread.getFirst();
    int count = Math.min(length, chunk.remaining());
    chunk.get(into, offset, count);
    if (!chunk.hasRemaining()) {
      unread.removeFirst();
    }
    return count;
  }

  @SuppressWarnings("ReferenceEquality") // END is told from an empty chunk by identity.
  private void takeChunks() throws IOException {
    try {
      List<ByteBuffer> chunks = arrived.poll(silence.toMillis(), MILLISECONDS);
      if (chunks == null) {
        throw new IOException("nothing came for " + silence.toSeconds() + "s");
      }
      ended = chunks == END;
      chunks.stream().filter(ByteBuffer::hasRemaining).forEach(unread::add);
      if (!ended) {
        requireNonNull(source).consume();
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }
}
