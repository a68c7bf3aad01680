package dev.plimsoll.server.internal.http;

import static java.util.Comparator.comparingLong;

import com.google.common.io.CountingOutputStream;
import com.google.protobuf.ByteString;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/*
 * The bodies that one port's clients have yet to read. Any thread may use it.
 *
 * A body is written whole before any of it is sent, so no thread waits for a client and half an
 * answer never looks whole. The price is memory, so bodies are kept compressed and their sum is
 * bounded. When that runs out, the client that has been stalled for longest is cut off. If none is
 * stalled, it is the new body that is refused.
 */
final class Outbox {
  /** A body that packs to this needs no room, since the number of connections bounds those. */
  private static final int SMALL = 16 << 10;

  private static final int BUFFER = 8 << 10;

  private final Limits limits;
  private final Map<Parcel, Integer> held = new HashMap<>();

  Outbox(Limits limits) {
    this.limits = limits;
  }

  /** There is no memory for a body. */
  static final class Full extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Writes a body, for a client that may later be cut off to make room. */
  Parcel pack(Reply.Body body, Runnable disconnect) throws IOException {
    Parcel parcel = new Parcel(disconnect);
    ByteString.Output packed = ByteString.newOutput();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      OutputStream packing =
          new DeflaterOutputStream(packed, deflater, BUFFER) {
            @Override
            protected void deflate() throws IOException {
              super.deflate();
              if (packed.size() > SMALL) {
                hold(parcel, packed.size());
              }
            }
          };
      CountingOutputStream plain =
          new CountingOutputStream(new BufferedOutputStream(packing, BUFFER));
      body.writeTo(plain);
      plain.close();
      parcel.length = plain.getCount();
      parcel.packed = packed.toByteString();
      return parcel;
    } catch (IOException | RuntimeException | Error e) {
      parcel.release();
      throw e;
    } finally {
      deflater.end();
    }
  }

  private void hold(Parcel parcel, int bytes) {
    Optional<Parcel> stalled = makeRoom(parcel, bytes);
    while (stalled.isPresent()) {
      stalled.get().disconnect.run();
      stalled = makeRoom(parcel, bytes);
    }
  }

  /** Returns one that has lost its room, or none once all fit. Alone, a body may be of any size. */
  private synchronized Optional<Parcel> makeRoom(Parcel parcel, int bytes) {
    held.put(parcel, bytes);
    if (held.size() == 1 || held.values().stream().mapToLong(n -> n).sum() <= limits.heldBytes()) {
      return Optional.empty();
    }
    Parcel loser =
        held.keySet().stream()
            .max(comparingLong(Parcel::stalledNanos))
            .filter(other -> other.stalledNanos() > limits.stall().toNanos())
            .orElse(parcel);
    held.remove(loser);
    if (loser.equals(parcel)) {
      throw new Full();
    }
    return Optional.of(loser);
  }

  /** One body. */
  final class Parcel {
    private final Runnable disconnect;
    private ByteString packed = ByteString.EMPTY;
    private long length;
    private volatile boolean isOpen;
    private volatile long lastRead;

    private Parcel(Runnable disconnect) {
      this.disconnect = disconnect;
    }

    long length() {
      return length;
    }

    InputStream open() {
      return new InflaterInputStream(packed.newInput()) {
        @Override
        public int read(byte[] into, int offset, int count) throws IOException {
          lastRead = System.nanoTime();
          isOpen = true;
          return super.read(into, offset, count);
        }
      };
    }

    private long stalledNanos() {
      return isOpen ? System.nanoTime() - lastRead : 0;
    }

    void release() {
      synchronized (Outbox.this) {
        held.remove(this);
      }
    }
  }
}
