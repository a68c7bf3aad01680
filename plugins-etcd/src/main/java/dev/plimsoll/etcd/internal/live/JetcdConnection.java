package dev.plimsoll.etcd.internal.live;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.etcd.internal.advice.Etcdctl;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.toolkit.Threads;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.Response;
import io.etcd.jetcd.api.AlarmMember;
import io.etcd.jetcd.api.AlarmType;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.ResponseHeader;
import io.etcd.jetcd.api.StatusResponse;
import io.etcd.jetcd.common.exception.EtcdException;
import io.etcd.jetcd.kv.GetResponse;
import io.etcd.jetcd.options.GetOption;
import io.grpc.Context;
import io.grpc.Status;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the plugin's calls through a host's jetcd client, and closes nothing but its own watch.
 *
 * <p>jetcd's calls have no deadline, and wait for ever for a server that is down, so each is given
 * one here. jetcd-core is an optional dependency, which only this class and {@link JetcdWatch} use.
 */
public final class JetcdConnection extends Connection {
  /** A client refuses messages over 4 MiB, unless its host has raised that. */
  private static final int PAGE_BYTES = 1 << 20;

  private static final int MOST_QUEUED_CHANGES = 100_000;
  private static final int CORRUPT_ALARM = 2;

  private final Client client;
  private @Nullable JetcdWatch watch;

  private JetcdConnection(Client client, Timeouts timeouts) {
    super(timeouts, Failures.ofHostClient());
    this.client = client;
  }

  /** Returns a source that reads through the client, and opens nothing yet. */
  public static StorageSource source(Client client, Settings settings) {
    Connector connector = route -> new JetcdConnection(client, Timeouts.of(settings));
    return LiveSource.of(() -> connector, Etcdctl.UNADDRESSED, settings, List.of());
  }

  @Override
  RangeResponse range(RangeRequest request, Duration timeout) {
    GetResponse response = get(request, timeout);
    return RangeResponse.newBuilder()
        .setHeader(headerOf(response))
        .addAllKvs(response.getKvs().stream().map(JetcdConnection::keyValueOf).toList())
        .setMore(response.isMore())
        .setCount(response.getCount())
        .build();
  }

  @Override
  SizedPage sizes(RangeRequest request) {
    GetResponse response = get(request, timeouts.request());
    List<SizedPage.Entry> entries = new ArrayList<>();
    int bytes = 0;
    for (io.etcd.jetcd.KeyValue each : response.getKvs()) {
      entries.add(
          new SizedPage.Entry(
              bytesOf(each.getKey()), each.getValue().size(), each.getModRevision()));
      bytes += each.getKey().size() + each.getValue().size();
    }
    return new SizedPage(
        headerOf(response), entries, response.isMore(), response.getCount(), bytes);
  }

  private GetResponse get(RangeRequest request, Duration timeout) {
    GetOption.Builder option =
        GetOption.builder()
            .withRevision(request.getRevision())
            .withLimit(request.getLimit())
            .withCountOnly(request.getCountOnly());
    if (!request.getRangeEnd().isEmpty()) {
      option.withRange(ByteSequence.from(request.getRangeEnd()));
    }
    return call(
        () -> client.getKVClient().get(ByteSequence.from(request.getKey()), option.build()),
        timeout);
  }

  @Override
  int pageBytes() {
    return PAGE_BYTES;
  }

  @Override
  WatchStream watch(long fromRevision) {
    Backend backend = backend();
    try {
      watch = new JetcdWatch(failures, MOST_QUEUED_CHANGES);
      watch.start(client, backend, fromRevision);
      return watch;
    } catch (EtcdException | RejectedExecutionException e) {
      throw translate(e, failures);
    }
  }

  @Override
  void snapshot(OutputStream out, Progress progress) {
    AtomicLong written = new AtomicLong();
    OutputStream counted =
        new FilterOutputStream(out) {
          @Override
          public void write(byte[] bytes, int from, int length) throws IOException {
            out.write(bytes, from, length);
            written.addAndGet(length);
          }
        };
    call(() -> client.getMaintenanceClient().snapshot(counted), timeouts.request(), written);
  }

  @Override
  List<Member> members() {
    return call(() -> client.getClusterClient().listMember(), timeouts.dial()).getMembers().stream()
        .map(
            member ->
                Member.newBuilder()
                    .setID(member.getId())
                    .addAllClientURLs(member.getClientURIs().stream().map(URI::toString).toList())
                    .build())
        .toList();
  }

  /** jetcd knows only NOSPACE by name, and etcd's one other alarm is CORRUPT. */
  @Override
  List<AlarmMember> alarms() {
    return call(() -> client.getMaintenanceClient().listAlarms(), timeouts.dial())
        .getAlarms()
        .stream()
        .map(
            alarm ->
                AlarmMember.newBuilder()
                    .setMemberID(alarm.getMemberId())
                    .setAlarmValue(
                        alarm.getAlarmType() == io.etcd.jetcd.maintenance.AlarmType.NOSPACE
                            ? AlarmType.NOSPACE_VALUE
                            : CORRUPT_ALARM)
                    .build())
        .toList();
  }

  /** A client does not tell its addresses, so members are asked at those that they advertise. */
  @Override
  List<Endpoint> givenEndpoints() {
    return List.of();
  }

  @Override
  StatusResponse status(Endpoint member) {
    io.etcd.jetcd.maintenance.StatusResponse status =
        call(() -> client.getMaintenanceClient().statusMember(member.toString()), timeouts.dial());
    return StatusResponse.newBuilder()
        .setHeader(headerOf(status))
        .setDbSize(status.getDbSize())
        .setDbSizeInUse(status.getDbSizeInUse())
        .setLeader(status.getLeader())
        .build();
  }

  /** A client does not give out the certificates that reading the metrics would need. */
  @Override
  Optional<Long> quotaFromMetrics() {
    return Optional.empty();
  }

  private <T> T call(Supplier<Future<T>> start, Duration timeout) {
    return call(start, timeout, new AtomicLong());
  }

  /**
   * Waits for a call until a whole timeout has passed without progress. Closing the context cancels
   * a call that is still open, which also closes the channel that jetcd opens for a status.
   */
  private <T> T call(Supplier<Future<T>> start, Duration timeout, AtomicLong progress) {
    try (Context.CancellableContext context = Context.current().withCancellation()) {
      Future<T> answer = startIn(context, start);
      while (true) {
        long before = progress.get();
        try {
          return answer.get(timeout.toNanos(), NANOSECONDS);
        } catch (TimeoutException e) {
          if (progress.get() == before) {
            answer.cancel(false);
            throw failures.timedOut(timeout);
          }
        }
      }
    } catch (ExecutionException e) {
      throw translate(requireNonNullElse(e.getCause(), e), failures);
    } catch (EtcdException | RejectedExecutionException e) {
      throw translate(e, failures);
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  private static <T> T startIn(Context context, Supplier<T> start) {
    Context previous = context.attach();
    try {
      return start.get();
    } finally {
      context.detach(previous);
    }
  }

  /** jetcd reports some failures as gRPC's, and others under its own copy of gRPC's codes. */
  static PlimsollException translate(Throwable failure, Failures failures) {
    Status status =
        failure instanceof EtcdException own
            ? Status.fromCode(Status.Code.valueOf(own.getErrorCode().name()))
                .withDescription(own.getMessage())
                .withCause(own.getCause())
            : Status.fromThrowable(failure);
    return failures.translate(status.asException());
  }

  static KeyValue keyValueOf(io.etcd.jetcd.KeyValue given) {
    return KeyValue.newBuilder()
        .setKey(bytesOf(given.getKey()))
        .setValue(bytesOf(given.getValue()))
        .setCreateRevision(given.getCreateRevision())
        .setModRevision(given.getModRevision())
        .build();
  }

  /** {@code getBytes} returns a copy, which nothing else can change. */
  private static ByteString bytesOf(ByteSequence bytes) {
    return UnsafeByteOperations.unsafeWrap(bytes.getBytes());
  }

  private static ResponseHeader headerOf(Response response) {
    return ResponseHeader.newBuilder()
        .setClusterId(response.getHeader().getClusterId())
        .setMemberId(response.getHeader().getMemberId())
        .setRevision(response.getHeader().getRevision())
        .build();
  }

  @Override
  public void close() {
    if (watch != null) {
      watch.close();
    }
  }
}
