package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.spi.PlimsollException;
import io.etcd.jetcd.api.AlarmMember;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.ResponseHeader;
import io.etcd.jetcd.api.StatusResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The calls that the plugin makes to etcd, over a channel of its own or through a host's client.
 *
 * <p>Every call has a deadline, and fails with a {@link PlimsollException} whose cause has the gRPC
 * status. The reader and the survey call at the same time. The reader closes the connection after
 * any failure of its own, and opens another.
 */
abstract class Connection implements AutoCloseable {
  /** Any key would do for etcd. kine creates this one, and cannot store a key of a zero byte. */
  private static final ByteString PROBE_KEY = ByteString.copyFromUtf8("/registry/health");

  final Timeouts timeouts;
  final Failures failures;
  private volatile @Nullable Backend backend;

  Connection(Timeouts timeouts, Failures failures) {
    this.timeouts = timeouts;
    this.failures = failures;
  }

  /** Returns what is at the other end, which the first use has to ask. */
  final Backend backend() {
    Backend known = backend;
    return known != null ? known : Backend.thatSent(probe(0, timeouts.request()));
  }

  /** Returns the cluster's revision. That takes a quorum, so it also shows that there is one. */
  final long currentRevision(Duration timeout) {
    return probe(0, timeout).getRevision();
  }

  /** Returns whether a revision can still be read, which it cannot once it is compacted. */
  final boolean retains(long revision) {
    try {
      probe(revision, timeouts.dial());
      return true;
    } catch (PlimsollException e) {
      if (Failures.isRevisionGone(e)) {
        return false;
      }
      throw e;
    }
  }

  private ResponseHeader probe(long revision, Duration timeout) {
    RangeRequest request =
        RangeRequest.newBuilder()
            .setKey(PROBE_KEY)
            .setRevision(revision)
            .setCountOnly(true)
            .build();
    ResponseHeader header = range(request, timeout).getHeader();
    backend = Backend.thatSent(header);
    return header;
  }

  final RangeResponse range(RangeRequest.Builder request) {
    return range(request.build(), timeouts.request());
  }

  abstract RangeResponse range(RangeRequest request, Duration timeout);

  /** Like {@link #range}, but keeps only the size of each value. */
  abstract SizedPage sizes(RangeRequest request);

  /** Returns the size that a page should aim at, which is well below the largest message. */
  abstract int pageBytes();

  /** Watches every key, starting with the changes made at this revision. */
  abstract WatchStream watch(long fromRevision);

  /** Hears how many of a snapshot's bytes have arrived. A host's client does not report that. */
  interface Progress {
    void report(long done, long total);
  }

  /** Writes a snapshot of the database. */
  abstract void snapshot(OutputStream out, Progress progress) throws IOException;

  abstract List<Member> members();

  abstract List<AlarmMember> alarms();

  /** Returns the addresses that the user gave, starting with the one that is connected. */
  abstract List<Endpoint> givenEndpoints();

  /** Returns the status of the member at an address. Only one thread at a time may call it. */
  abstract StatusResponse status(Endpoint member);

  /** Returns the quota that the member's metrics give, if they can be read. */
  abstract Optional<Long> quotaFromMetrics();

  @Override
  public abstract void close();
}
