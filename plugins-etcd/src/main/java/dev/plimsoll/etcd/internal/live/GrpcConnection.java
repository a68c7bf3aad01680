package dev.plimsoll.etcd.internal.live;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.protobuf.UnknownFieldSet;
import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.etcd.wire.WatchMessage;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.Threads;
import io.etcd.jetcd.api.AlarmMember;
import io.etcd.jetcd.api.AlarmRequest;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthenticateRequest;
import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.SnapshotRequest;
import io.etcd.jetcd.api.SnapshotResponse;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.api.WatchRequest;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The plugin's own connection to one member, through jetcd's generated gRPC stubs. */
final class GrpcConnection extends Connection {
  /** A quarter of the largest message. Each page costs etcd a walk over its index. */
  private static final int PAGE_BYTES = 8 << 20;

  // The number of the field `fragment`, which jetcd's messages lack. When it is requested, etcd
  // splits a backlog of large values over several messages.
  private static final int REQUEST_FRAGMENT = 8;

  private static final MethodDescriptor<WatchRequest, WatchMessage> WATCH =
      ResponseReader.of(WatchGrpc.getWatchMethod(), WatchMessage::read);

  private final GrpcConnector connector;
  private final ConnectionSettings settings;
  private final Endpoint endpoint;
  private final ManagedChannel transport;
  private final Optional<SSLContext> tls;
  private final Channel anonymous;
  private volatile Channel channel;

  /** Connections to the other members, kept so that each survey need not connect and log in. */
  private final Map<Endpoint, GrpcConnection> peers = new ConcurrentHashMap<>();

  GrpcConnection(
      GrpcConnector connector,
      ConnectionSettings settings,
      Endpoint endpoint,
      ManagedChannel transport,
      Optional<SSLContext> tls) {
    super(settings.timeouts(), Failures.at(endpoint));
    this.connector = connector;
    this.settings = settings;
    this.endpoint = endpoint;
    this.transport = transport;
    this.tls = tls;
    // Without this header, a member that is cut off from the others goes quiet instead of failing.
    anonymous = withHeader(transport, "hasleader", "true");
    channel = anonymous;
  }

  void logIn(ConnectionSettings.Login login) {
    AuthenticateRequest request =
        AuthenticateRequest.newBuilder()
            .setName(login.name())
            .setPassword(login.password())
            .build();
    try {
      String token =
          callOnce(anonymous, AuthGrpc.getAuthenticateMethod(), request, timeouts.request())
              .getToken();
      channel = withHeader(anonymous, "token", token);
    } catch (PlimsollException e) {
      // This code means that authentication is not enabled, which etcdctl accepts too.
      if (!Failures.has(e, Status.Code.FAILED_PRECONDITION)) {
        throw e;
      }
    }
  }

  @Override
  RangeResponse range(RangeRequest request, Duration timeout) {
    return call(KVGrpc.getRangeMethod(), request, timeout);
  }

  @Override
  SizedPage sizes(RangeRequest request) {
    return call(SizedPage.RANGE, request, timeouts.request());
  }

  @Override
  int pageBytes() {
    return PAGE_BYTES;
  }

  @Override
  WatchStream watch(long fromRevision) {
    UnknownFieldSet fragments =
        UnknownFieldSet.newBuilder()
            .addField(REQUEST_FRAGMENT, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();
    WatchCreateRequest.Builder create =
        WatchCreateRequest.newBuilder()
            .setKey(backend().rangeStart)
            .setRangeEnd(backend().rangeEnd)
            .setStartRevision(fromRevision)
            .setUnknownFields(fragments);
    BlockingClientCall<WatchRequest, WatchMessage> call =
        ClientCalls.blockingBidiStreamingCall(channel, WATCH, CallOptions.DEFAULT);
    try {
      call.write(
          WatchRequest.newBuilder().setCreateRequest(create).build(),
          timeouts.dial().toNanos(),
          NANOSECONDS);
    } catch (StatusException e) {
      throw failures.translate(e);
    } catch (TimeoutException e) {
      throw failures.timedOut(timeouts.dial());
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
    return timeout -> {
      try {
        return Optional.of(batchOf(read(call, timeout)));
      } catch (TimeoutException e) {
        return Optional.empty();
      }
    };
  }

  private WatchStream.Batch batchOf(@Nullable WatchMessage response) {
    if (response == null) {
      throw failures.unavailable("ended the watch");
    }
    if (response.isCompacted()) {
      throw failures.translate(Status.OUT_OF_RANGE.withDescription("compacted").asException());
    }
    if (response.cancellation().isPresent()) {
      throw failures.unavailable("cancelled the watch: " + response.cancellation().get());
    }
    return new WatchStream.Batch(response.changes(), response.isFragment());
  }

  @Override
  void snapshot(OutputStream out, Progress progress) throws IOException {
    BlockingClientCall<SnapshotRequest, SnapshotResponse> call =
        ClientCalls.blockingV2ServerStreamingCall(
            channel,
            MaintenanceGrpc.getSnapshotMethod(),
            CallOptions.DEFAULT,
            SnapshotRequest.getDefaultInstance());
    try {
      long done = 0;
      for (SnapshotResponse part; (part = read(call, timeouts.request())) != null; ) {
        part.getBlob().writeTo(out);
        done += part.getBlob().size();
        progress.report(done, done + part.getRemainingBytes());
      }
    } catch (TimeoutException e) {
      throw failures.timedOut(timeouts.request());
    }
  }

  @Override
  List<Member> members() {
    return call(
            ClusterGrpc.getMemberListMethod(),
            MemberListRequest.getDefaultInstance(),
            timeouts.dial())
        .getMembersList();
  }

  @Override
  List<AlarmMember> alarms() {
    AlarmRequest list = AlarmRequest.newBuilder().setAction(AlarmRequest.AlarmAction.GET).build();
    return call(MaintenanceGrpc.getAlarmMethod(), list, timeouts.dial()).getAlarmsList();
  }

  @Override
  List<Endpoint> givenEndpoints() {
    return Stream.concat(Stream.of(endpoint), settings.endpoints().stream()).distinct().toList();
  }

  @Override
  StatusResponse status(Endpoint member) {
    if (member.equals(endpoint)) {
      return call(
          MaintenanceGrpc.getStatusMethod(), StatusRequest.getDefaultInstance(), timeouts.dial());
    }
    if (endpoint.tls() && !member.tls() && !settings.endpoints().contains(member)) {
      throw Failures.at(member).unavailable("has no TLS, so a login would be sent in the clear");
    }
    GrpcConnection peer = peers.computeIfAbsent(member, connector::open);
    boolean keep = false;
    try {
      StatusResponse status = peer.status(member);
      keep = !transport.isShutdown();
      return status;
    } finally {
      if (!keep) {
        peers.remove(member);
        peer.close();
      }
    }
  }

  @Override
  Optional<Long> quotaFromMetrics() {
    return QuotaMetric.read(endpoint, tls, timeouts.dial());
  }

  /** Logs in again if the token has expired, which may happen during a long scan. */
  private <Q, A> A call(MethodDescriptor<Q, A> method, Q request, Duration timeout) {
    try {
      return callOnce(channel, method, request, timeout);
    } catch (PlimsollException e) {
      if (settings.login().isEmpty() || !Failures.has(e, Status.Code.UNAUTHENTICATED)) {
        throw e;
      }
      logIn(settings.login().get());
      return callOnce(channel, method, request, timeout);
    }
  }

  private <Q, A> A callOnce(
      Channel through, MethodDescriptor<Q, A> method, Q request, Duration timeout) {
    try {
      return ClientCalls.blockingUnaryCall(
          through, method, CallOptions.DEFAULT.withDeadlineAfter(timeout), request);
    } catch (StatusRuntimeException e) {
      throw e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED
          ? failures.timedOut(timeout)
          : failures.translate(e);
    }
  }

  /** Returns a stream's next message, or null if it has ended without an error. */
  private <A> @Nullable A read(BlockingClientCall<?, A> call, Duration timeout)
      throws TimeoutException {
    try {
      return call.read(timeout.toNanos(), NANOSECONDS);
    } catch (StatusException e) {
      throw failures.translate(e);
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  private static Channel withHeader(Channel channel, String name, String value) {
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER), value);
    return ClientInterceptors.intercept(
        channel, MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  @Override
  public void close() {
    transport.shutdownNow();
    peers.values().forEach(GrpcConnection::close);
  }
}
