package dev.plimsoll.benchmarks.ledger;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import dev.plimsoll.benchmarks.measure.Heap;
import io.etcd.jetcd.api.Event;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.WatchResponse;
import io.grpc.KnownLength;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * From the bytes of one watch response to the sums. etcd sends one event at a time to a watch that
 * keeps up, and hundreds to one that is behind. One buffer gets new keys and revisions each time,
 * since bytes that have just arrived are in the processor's cache.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class WatchResponseBenchmark {
  /** From here on, a revision takes five bytes for longer than a benchmark runs. */
  private static final long FIRST_REVISION = 1L << 28;

  private static final int REVISION_BYTES = 5;

  /** Two tags and a create revision of 1 lie between a key and its revision. */
  private static final int GAP = 3;

  @Param("10000")
  public int keys;

  @Param("500")
  public int events;

  @Param public Subject subject;

  private Sizes sizes;
  private byte[] response;
  private int firstKeyAt;
  private byte[][] names;
  private int next;
  private long revision = FIRST_REVISION;

  private static final class Arrived extends ByteArrayInputStream implements KnownLength {
    Arrived(byte[] bytes) {
      super(bytes);
    }
  }

  @Setup
  public void fill() throws IOException {
    sizes = subject.holding(keys);
    Random random = new Random(1);
    names = new byte[keys][];
    Arrays.setAll(names, i -> Keys.of(random.nextInt(keys)));
    KeyValue.Builder put =
        KeyValue.newBuilder()
            .setKey(ByteString.copyFrom(names[0]))
            .setCreateRevision(1)
            .setModRevision(revision)
            .setValue(ByteString.copyFrom(new byte[Keys.USUAL_BYTES + 100]));
    response =
        WatchResponse.newBuilder()
            .addAllEvents(Collections.nCopies(events, Event.newBuilder().setKv(put).build()))
            .build()
            .toByteArray();
    firstKeyAt = Bytes.indexOf(response, names[0]);
    for (int done = 0; done < keys / 10; done += events) {
      receive();
    }
    Preconditions.checkState(sizes.averageBytes() > Keys.USUAL_BYTES, "the values did not grow");
    Heap.live();
  }

  @Benchmark
  public void receive() throws IOException {
    for (int at = firstKeyAt; at < response.length; at += response.length / events) {
      byte[] key = names[next];
      next = next + 1 == names.length ? 0 : next + 1;
      System.arraycopy(key, 0, response, at, key.length);
      revision++;
      for (int i = 0; i < REVISION_BYTES; i++) {
        int more = i < REVISION_BYTES - 1 ? 0x80 : 0;
        response[at + key.length + GAP + i] = (byte) ((revision >> (7 * i) & 0x7F) | more);
      }
    }
    sizes.receive(new Arrived(response));
  }

  @TearDown
  public void close() {
    sizes.close();
  }
}
