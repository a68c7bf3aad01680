package dev.plimsoll.etcd;

import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.HandlerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A gRPC proxy before a real etcd, which fails or changes calls as other versions of etcd do. */
final class InterceptingProxy implements AutoCloseable {
  private static final MethodDescriptor.Marshaller<ByteString> BYTES =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(ByteString message) {
          return message.newInput();
        }

        @Override
        public ByteString parse(InputStream message) {
          try {
            return ByteString.readFrom(message);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private final ManagedChannel etcd;
  private final Server server;
  private final Map<String, Status> refusals = new ConcurrentHashMap<>();
  private final Map<String, ByteString> additions = new ConcurrentHashMap<>();
  private final Set<Relay> relays = ConcurrentHashMap.newKeySet();

  InterceptingProxy(String etcdUrl) throws IOException {
    URI target = URI.create(etcdUrl);
    etcd =
        NettyChannelBuilder.forAddress(target.getHost(), target.getPort()).usePlaintext().build();
    HandlerRegistry everyMethod =
        new HandlerRegistry() {
          @Override
          public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
            return ServerMethodDefinition.create(
                MethodDescriptor.newBuilder(BYTES, BYTES)
                    .setFullMethodName(name)
                    .setType(MethodDescriptor.MethodType.UNKNOWN)
                    .build(),
                (call, headers) -> accept(call, headers));
          }
        };
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .fallbackHandlerRegistry(everyMethod)
            .build()
            .start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getPort();
  }

  /** Fails each call of a method, such as {@code Status}. */
  void refuse(String method, Status status) {
    refusals.put(method, status);
  }

  void allow(String method) {
    refusals.remove(method);
  }

  /** Adds encoded fields to each answer of a method. */
  void addFields(String method, ByteString fields) {
    additions.put(method, fields);
  }

  /** Ends the open calls of a method, and returns whether there were any. */
  boolean end(String method, Status status) {
    List<Relay> open = relays.stream().filter(relay -> relay.method.equals(method)).toList();
    open.forEach(relay -> relay.onClose(status, new Metadata()));
    return !open.isEmpty();
  }

  private ServerCall.Listener<ByteString> accept(
      ServerCall<ByteString, ByteString> call, Metadata headers) {
    Relay relay = new Relay(call);
    Status refusal = refusals.get(relay.method);
    if (refusal != null) {
      call.close(refusal, new Metadata());
      return new ServerCall.Listener<>() {};
    }
    relays.add(relay);
    call.sendHeaders(new Metadata());
    call.request(Integer.MAX_VALUE);
    ClientCall<ByteString, ByteString> upstream =
        etcd.newCall(call.getMethodDescriptor(), CallOptions.DEFAULT);
    upstream.start(relay, headers);
    upstream.request(Integer.MAX_VALUE);
    return new ServerCall.Listener<>() {
      @Override
      public void onMessage(ByteString message) {
        upstream.sendMessage(message);
      }

      @Override
      public void onHalfClose() {
        upstream.halfClose();
      }
    };
  }

  /** Passes etcd's answers to one call on to the client. */
  private final class Relay extends ClientCall.Listener<ByteString> {
    private final ServerCall<ByteString, ByteString> client;
    private final String method;

    Relay(ServerCall<ByteString, ByteString> client) {
      this.client = client;
      this.method = client.getMethodDescriptor().getBareMethodName();
    }

    @Override
    public synchronized void onMessage(ByteString message) {
      if (relays.contains(this)) {
        client.sendMessage(message.concat(additions.getOrDefault(method, ByteString.EMPTY)));
      }
    }

    @Override
    public synchronized void onClose(Status status, Metadata trailers) {
      if (relays.remove(this)) {
        client.close(status, new Metadata());
      }
    }
  }

  @Override
  public void close() {
    server.shutdownNow();
    etcd.shutdownNow();
  }
}
