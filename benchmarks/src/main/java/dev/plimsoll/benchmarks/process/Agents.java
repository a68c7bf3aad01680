package dev.plimsoll.benchmarks.process;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.server.internal.broker.Broker;
import dev.plimsoll.server.internal.wire.Wire;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.EOFException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One subscriber for each node, on a connection of its own, that asks as Falco's plugin does. */
final class Agents implements StreamObserver<Wire.Event>, AutoCloseable {
  private static final MethodDescriptor<Wire.Selector, Wire.Event> WATCH =
      Broker.WATCH.toBuilder(
              Broker.WATCH.getRequestMarshaller(),
              ProtoUtils.marshaller(Wire.Event.getDefaultInstance()))
          .build();

  private final int port;
  private final Consumer<String> onUpdate;
  private final List<ManagedChannel> channels = new ArrayList<>();
  private final AtomicInteger owed = new AtomicInteger();
  private final CompletableFuture<Integer> snapshots = new CompletableFuture<>();

  /** The consumer gets the metadata of each object that is updated. */
  Agents(int port, Consumer<String> onUpdate) {
    this.port = port;
    this.onUpdate = onUpdate;
  }

  /** Returns once every node has its whole first snapshot. */
  void subscribe(int nodes, Duration patience)
      throws ExecutionException, InterruptedException, TimeoutException {
    owed.set(nodes * Generator.RELATED_TO_NODE);
    for (int n = 0; n < nodes; n++) {
      ManagedChannel channel =
          Grpc.newChannelBuilderForAddress("127.0.0.1", port, InsecureChannelCredentials.create())
              .directExecutor()
              .build();
      channels.add(channel);
      Wire.Selector.Builder selector = Wire.Selector.newBuilder().setNodeName(Generator.node(n));
      Generator.RELATED_KINDS.forEach(kind -> selector.putResourceKinds(kind, "true"));
      ClientCalls.asyncServerStreamingCall(
          channel.newCall(WATCH, CallOptions.DEFAULT), selector.build(), this);
    }
    snapshots.get(patience.toSeconds(), SECONDS);
  }

  @Override
  public void onNext(Wire.Event event) {
    if (!event.getReason().equals("Create")) {
      onUpdate.accept(event.getMeta());
    } else if (owed.decrementAndGet() == 0) {
      snapshots.complete(channels.size());
    }
  }

  @Override
  public void onError(Throwable failure) {
    snapshots.completeExceptionally(failure);
  }

  @Override
  public void onCompleted() {
    onError(new EOFException("the server ended a stream"));
  }

  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
  }
}
