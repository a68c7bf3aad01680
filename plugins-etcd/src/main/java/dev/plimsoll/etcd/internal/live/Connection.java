package dev.plimsoll.etcd.internal.live;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.protobuf.ByteString;
import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.etcd.internal.Worker;
import dev.plimsoll.spi.PlimsollException;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthenticateRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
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
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;

/**
 * A connection to one member. Every call has a deadline, and fails with a {@link PlimsollException}
 * whose cause has the gRPC status. It is not reused after a failure.
 */
final class Connection implements AutoCloseable {
  /** As both the start and the end of a range, this means every key. */
  static final ByteString EVERY_KEY = ByteString.copyFrom(new byte[1]);

  private final Endpoint endpoint;
  private final ManagedChannel transport;
  private final Optional<SSLContext> tls;
  private final Access access;
  private final Channel anonymous;
  private volatile Channel channel;

  Connection(Endpoint endpoint, ManagedChannel transport, Optional<SSLContext> tls, Access access) {
    this.endpoint = endpoint;
    this.transport = transport;
    this.tls = tls;
    this.access = access;
    // Without this, a member that is cut off from the others goes quiet instead of failing.
    anonymous = withHeader(transport, "hasleader", "true");
    channel = anonymous;
  }

  Endpoint endpoint() {
    return endpoint;
  }

  Optional<SSLContext> tls() {
    return tls;
  }

  Access access() {
    return access;
  }

  void logIn(Access.Login login) {
    AuthenticateRequest request =
        AuthenticateRequest.newBuilder()
            .setName(login.name())
            .setPassword(login.password())
            .build();
    try {
      channel =
          withHeader(
              anonymous,
              "token",
              callOnce(
                      anonymous, AuthGrpc.getAuthenticateMethod(), request, access.requestTimeout())
                  .getToken());
    } catch (PlimsollException e) {
      // Authentication is not enabled, which etcdctl accepts too.
      if (!Failures.has(e, Status.Code.FAILED_PRECONDITION)) {
        throw e;
      }
    }
  }

  RangeResponse range(RangeRequest.Builder request) {
    return call(KVGrpc.getRangeMethod(), request.build(), access.requestTimeout());
  }

  SizedPage sizes(RangeRequest.Builder request) {
    return call(SizedPage.RANGE, request.build(), access.requestTimeout());
  }

  /** Returns the cluster's revision, which takes a quorum to know. */
  long currentRevision() {
    RangeRequest cheapest = RangeRequest.newBuilder().setKey(EVERY_KEY).setCountOnly(true).build();
    return call(KVGrpc.getRangeMethod(), cheapest, access.dialTimeout()).getHeader().getRevision();
  }

  /** Logs in again if the token has expired, which it may well do during a long scan. */
  <Q, A> A call(MethodDescriptor<Q, A> method, Q request, Duration timeout) {
    try {
      return callOnce(channel, method, request, timeout);
    } catch (PlimsollException e) {
      if (access.login().isEmpty() || !Failures.has(e, Status.Code.UNAUTHENTICATED)) {
        throw e;
      }
      logIn(access.login().get());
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
          ? Failures.silent(endpoint, timeout)
          : Failures.translate(endpoint, e);
    }
  }

  /** Starts a call that streams its answers, one at a time as they are asked for. */
  <Q, A> Answers<A> stream(MethodDescriptor<Q, A> method, Q request) {
    if (method.getType().clientSendsOneMessage()) {
      return new Answers<>(
          ClientCalls.blockingV2ServerStreamingCall(channel, method, CallOptions.DEFAULT, request));
    }
    BlockingClientCall<Q, A> call =
        ClientCalls.blockingBidiStreamingCall(channel, method, CallOptions.DEFAULT);
    try {
      call.write(request, access.requestTimeout().toNanos(), NANOSECONDS);
      return new Answers<>(call);
    } catch (StatusException e) {
      throw Failures.translate(endpoint, e);
    } catch (TimeoutException e) {
      throw Failures.silent(endpoint, access.requestTimeout());
    } catch (InterruptedException e) {
      throw Worker.interrupted(e);
    }
  }

  /** The answers of a streaming call, which ends with the connection at the latest. */
  final class Answers<A> {
    private final BlockingClientCall<?, A> call;

    private Answers(BlockingClientCall<?, A> call) {
      this.call = call;
    }

    /** Returns the next answer, or nothing if the stream has ended well. */
    Optional<A> next(Duration timeout) throws TimeoutException {
      try {
        return Optional.ofNullable(call.read(timeout.toNanos(), NANOSECONDS));
      } catch (StatusException e) {
        throw Failures.translate(endpoint, e);
      } catch (InterruptedException e) {
        throw Worker.interrupted(e);
      }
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
  }
}
