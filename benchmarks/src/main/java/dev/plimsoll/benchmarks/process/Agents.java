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
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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
  private final Semaphore creates = new Semaphore(0);
  private volatile @Nullable Throwable failure;

  /** The consumer gets the metadata of each object that is updated. */
  Agents(int port, Consumer<String> onUpdate) {
    this.port = port;
    this.onUpdate = onUpdate;
  }

  /** Returns once every node has its whole first snapshot. */
  void subscribe(int nodes, Duration patience) throws InterruptedException {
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
    awaitCreates(nodes * Generator.RELATED_TO_NODE, patience);
  }

  /** Returns once this many more objects have been created, over all nodes. */
  void awaitCreates(int count, Duration patience) throws InterruptedException {
    for (long left = patience.toSeconds(); !creates.tryAcquire(count, 1, SECONDS); left--) {
      if (failure != null || left == 0) {
        throw new IllegalStateException(
            creates.availablePermits() + " of " + count + " objects came", failure);
      }
    }
  }

  @Override
  public void onNext(Wire.Event event) {
    if (event.getReason().equals("Create")) {
      creates.release();
    } else {
      onUpdate.accept(event.getMeta());
    }
  }

  @Override
  public void onError(Throwable cause) {
    failure = cause;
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
