package dev.plimsoll.server.internal.broker;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toSet;

import com.google.protobuf.ByteString;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.server.internal.http.Listener;
import dev.plimsoll.server.internal.wire.Wire;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.DaemonThreads;
import io.grpc.InsecureServerCredentials;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoFileDescriptorSupplier;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelOption;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The gRPC server, with one method and reflection. */
public final class Broker implements AutoCloseable {
  /** Events go out as the bytes that {@link Payloads} has shared. */
  public static final MethodDescriptor<Wire.Selector, ByteString> WATCH =
      MethodDescriptor.newBuilder(
              ProtoUtils.marshaller(Wire.Selector.getDefaultInstance()), new Bytes())
          .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
          .setFullMethodName("metadata.Metadata/Watch")
          .build();

  private static final int LARGEST_REQUEST = 16 << 10;
  private static final int MOST_STREAMS_A_CONNECTION = 2_000;
  private static final int MOST_WAITING = 20_000;

  /** PEM files. */
  public record Tls(Path certificate, Path key, Optional<Path> clientAuthority) {}

  private final MetadataFeed feed;
  private final BrokerMetrics metrics;
  private final Payloads payloads = new Payloads();
  private final Set<NodeStream> streams = ConcurrentHashMap.newKeySet();
  private final ExecutorService senders =
      Executors.newFixedThreadPool(2, DaemonThreads.named("broker"));
  // Subscribing may wait for a list, which must not hold up the streams that are flowing.
  private final ExecutorService joiners =
      Executors.newFixedThreadPool(8, DaemonThreads.named("broker-join"));
  private @Nullable Server server;

  private Broker(MetadataFeed feed, BrokerMetrics metrics) {
    this.feed = feed;
    this.metrics = metrics;
  }

  @SuppressWarnings("deprecation") // Older clients know only the v1alpha of reflection.
  public static Broker open(
      InetSocketAddress address, Optional<Tls> tls, MetadataFeed feed, BrokerMetrics metrics) {
    Broker broker = new Broker(feed, metrics);
    ServiceDescriptor service =
        ServiceDescriptor.newBuilder("metadata.Metadata")
            .addMethod(WATCH)
            .setSchemaDescriptor((ProtoFileDescriptorSupplier) Wire::getDescriptor)
            .build();
    try {
      broker.server =
          NettyServerBuilder.forAddress(
                  address,
                  tls.isPresent() ? credentials(tls.get()) : InsecureServerCredentials.create())
              .addService(
                  ServerServiceDefinition.builder(service)
                      .addMethod(WATCH, ServerCalls.asyncServerStreamingCall(broker::watch))
                      .build())
              .addService(ProtoReflectionServiceV1.newInstance())
              .addService(ProtoReflectionService.newInstance())
              .executor(broker.senders)
              // Events are small, and gRPC's own pool would keep megabytes for each thread.
              .withChildOption(ChannelOption.ALLOCATOR, new UnpooledByteBufAllocator(false))
              .maxInboundMessageSize(LARGEST_REQUEST)
              .maxConcurrentCallsPerConnection(MOST_STREAMS_A_CONNECTION)
              // A node that dies does not close its connection, so pings have to find that out.
              .keepAliveTime(1, TimeUnit.MINUTES)
              .permitKeepAliveTime(10, SECONDS)
              .build()
              .start();
      return broker;
    } catch (IOException | IllegalArgumentException e) {
      broker.close();
      throw new PlimsollException(
          INVALID_SETTINGS,
          "cannot serve the stream on "
              + Listener.spell(address)
              + ": "
              + requireNonNullElse(e.getCause(), e).getMessage(),
          e);
    }
  }

  private static ServerCredentials credentials(Tls tls) throws IOException {
    TlsServerCredentials.Builder builder =
        TlsServerCredentials.newBuilder().keyManager(tls.certificate.toFile(), tls.key.toFile());
    if (tls.clientAuthority.isPresent()) {
      builder
          .trustManager(tls.clientAuthority.get().toFile())
          .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE);
    }
    return builder.build();
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) requireNonNull(server).getListenSockets().get(0);
  }

  private void watch(Wire.Selector selector, StreamObserver<ByteString> observer) {
    ServerCallStreamObserver<ByteString> call = (ServerCallStreamObserver<ByteString>) observer;
    NodeStream stream = new NodeStream(call, payloads, metrics);
    call.setOnReadyHandler(stream::send);
    call.setOnCancelHandler(() -> end(stream, Status.CANCELLED));
    streams.add(stream);
    if (streams.size() - feed.subscribers() > MOST_WAITING) {
      end(stream, Status.UNAVAILABLE.withDescription("too many are waiting to subscribe"));
      return;
    }
    // Falco's plugin misspells this kind.
    Set<String> kinds =
        selector.getResourceKindsMap().keySet().stream()
            .map(kind -> kind.equals("ReplicaController") ? "ReplicationController" : kind)
            .collect(toSet());
    joiners.execute(
        () -> {
          try {
            stream.attach(
                feed.subscribe(selector.getNodeName(), kinds, () -> senders.execute(stream::send)));
          } catch (PlimsollException e) {
            // Either status makes Falco's plugin back off and try again.
            end(
                stream,
                (e.code() == PlimsollException.Code.DENIED
                        ? Status.PERMISSION_DENIED
                        : Status.UNAVAILABLE)
                    .withDescription(e.getMessage()));
          }
        });
  }

  private void end(NodeStream stream, Status status) {
    streams.remove(stream);
    stream.end(status);
  }

  @Override
  public void close() {
    try {
      if (server != null) {
        server.shutdown();
        streams.forEach(
            stream ->
                end(stream, Status.UNAVAILABLE.withDescription("the server is shutting down")));
        // A client that does not read never takes its status.
        if (!server.awaitTermination(2, SECONDS)) {
          server.shutdownNow().awaitTermination(2, SECONDS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      joiners.shutdownNow();
      senders.shutdownNow();
    }
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<ByteString> {
    @Override
    public InputStream stream(ByteString bytes) {
      return new ByteArrayInputStream(bytes.toByteArray());
    }

    @Override
    public ByteString parse(InputStream in) {
      try {
        return ByteString.readFrom(in);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
