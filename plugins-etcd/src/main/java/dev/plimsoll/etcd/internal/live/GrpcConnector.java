package dev.plimsoll.etcd.internal.live;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.toolkit.DaemonThreads;
import dev.plimsoll.toolkit.Threads;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SSLContext;

/** Opens connections, all on one I/O thread that it owns. */
final class GrpcConnector implements Connector {
  /** This fits a heap of 128 MB, and is three times the largest request that etcd advises. */
  static final int LARGEST_MESSAGE = 32 << 20;

  /** A whole page arrives without etcd waiting for an acknowledgement. */
  private static final int WINDOW = 8 << 20;

  /** Eight times Netty's own limit, since each read passes through every handler. */
  private static final int LARGEST_READ = 512 << 10;

  private final ConnectionSettings settings;
  private final Optional<ByteBufAllocator> buffers;
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(1, DaemonThreads.named("etcd-io"), NioIoHandler.newFactory());

  GrpcConnector(ConnectionSettings settings, boolean follows) {
    this.settings = settings;
    buffers = follows ? Optional.of(smallPool()) : Optional.empty();
  }

  /**
   * gRPC's own pool keeps 8 MB for good after one scan. This one gives its chunks of 1 MB back, at
   * the price of garbage that would raise the peak of a command that scans once.
   */
  private static ByteBufAllocator smallPool() {
    return new PooledByteBufAllocator(
        /* preferDirect= */ false,
        /* nHeapArena= */ 1,
        /* nDirectArena= */ 1,
        /* pageSize= */ 8192,
        /* maxOrder= */ 7,
        /* smallCacheSize= */ 0,
        /* normalCacheSize= */ 0,
        /* useCacheForAllThreads= */ false);
  }

  @Override
  public int routes() {
    return settings.endpoints().size();
  }

  @Override
  public Connection open(int route) {
    return open(settings.endpoints().get(route));
  }

  /** Returns a connection to one member, logged in if there is a login. */
  GrpcConnection open(Endpoint endpoint) {
    NettyChannelBuilder builder =
        NettyChannelBuilder.forTarget("dns:///" + endpoint.host() + ":" + endpoint.port())
            .eventLoopGroup(loop)
            .channelType(NioSocketChannel.class)
            .withOption(
                ChannelOption.RECVBUF_ALLOCATOR,
                new AdaptiveRecvByteBufAllocator(64, 2048, LARGEST_READ))
            .flowControlWindow(WINDOW)
            .directExecutor()
            .offloadExecutor(Runnable::run)
            .disableRetry()
            .disableServiceConfigLookUp()
            .maxInboundMessageSize(LARGEST_MESSAGE);
    buffers.ifPresent(pool -> builder.withOption(ChannelOption.ALLOCATOR, pool));
    Optional<SSLContext> tls =
        endpoint.tls() ? Optional.of(PemTls.context(settings)) : Optional.empty();
    tls.ifPresentOrElse(context -> builder.sslContext(http2(context)), builder::usePlaintext);
    ManagedChannel channel = builder.build();
    GrpcConnection connection = new GrpcConnection(this, settings, endpoint, channel, tls);
    try {
      awaitConnected(channel, endpoint);
      settings.login().ifPresent(connection::logIn);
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

  /** Also returns if connecting fails, since the first call then fails with the cause. */
  private void awaitConnected(ManagedChannel channel, Endpoint endpoint) {
    long deadline = System.nanoTime() + settings.timeouts().dial().toNanos();
    try {
      for (ConnectivityState state = channel.getState(true);
          state == ConnectivityState.IDLE || state == ConnectivityState.CONNECTING;
          state = channel.getState(true)) {
        CountDownLatch changed = new CountDownLatch(1);
        channel.notifyWhenStateChanged(state, changed::countDown);
        if (!changed.await(deadline - System.nanoTime(), NANOSECONDS)) {
          throw Failures.at(endpoint).timedOut(settings.timeouts().dial());
        }
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly(3, SECONDS);
  }
}
