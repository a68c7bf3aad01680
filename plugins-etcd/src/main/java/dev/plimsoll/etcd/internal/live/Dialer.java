package dev.plimsoll.etcd.internal.live;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.etcd.internal.Worker;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SSLContext;

/** Opens connections, all on one I/O thread that it owns. */
final class Dialer implements AutoCloseable {
  /** What a heap of 128 MB can bear, and three times the largest value that etcd advises. */
  static final int LARGEST_MESSAGE = 32 << 20;

  private final Access access;
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("plimsoll-etcd-io", true), NioIoHandler.newFactory());

  Dialer(Access access) {
    this.access = access;
  }

  /** Returns a connection to one member, logged in if there is a login. */
  Connection open(Endpoint endpoint) {
    NettyChannelBuilder builder =
        NettyChannelBuilder.forTarget("dns:///" + endpoint.host() + ":" + endpoint.port())
            .eventLoopGroup(loop)
            .channelType(NioSocketChannel.class)
            .directExecutor()
            .offloadExecutor(Runnable::run)
            .disableRetry()
            .disableServiceConfigLookUp()
            .maxInboundMessageSize(LARGEST_MESSAGE);
    Optional<SSLContext> tls =
        endpoint.tls() ? Optional.of(PemTls.context(access)) : Optional.empty();
    tls.ifPresentOrElse(context -> builder.sslContext(http2(context)), builder::usePlaintext);
    ManagedChannel channel = builder.build();
    Connection connection = new Connection(endpoint, channel, tls, access);
    try {
      awaitConnected(channel, endpoint);
      access.login().ifPresent(connection::logIn);
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static JdkSslContext http2(SSLContext context) {
    ApplicationProtocolConfig alpn =
        new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            "h2");
    return new JdkSslContext(
        context,
        true,
        null,
        IdentityCipherSuiteFilter.INSTANCE,
        alpn,
        ClientAuth.NONE,
        null,
        false);
  }

  /** Returns on failure too, since the first call will then tell the cause. */
  private void awaitConnected(ManagedChannel channel, Endpoint endpoint) {
    long deadline = System.nanoTime() + access.dialTimeout().toNanos();
    try {
      for (ConnectivityState state = channel.getState(true);
          state == ConnectivityState.IDLE || state == ConnectivityState.CONNECTING;
          state = channel.getState(true)) {
        CountDownLatch changed = new CountDownLatch(1);
        channel.notifyWhenStateChanged(state, changed::countDown);
        if (!changed.await(deadline - System.nanoTime(), NANOSECONDS)) {
          throw Failures.silent(endpoint, access.dialTimeout());
        }
      }
    } catch (InterruptedException e) {
      throw Worker.interrupted(e);
    }
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly(3, SECONDS);
  }
}
