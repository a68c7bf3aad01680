package dev.plimsoll.benchmarks.process;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import com.google.protobuf.UnknownFieldSet;
import dev.plimsoll.benchmarks.cluster.Generator;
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
final class Agents implements StreamObserver<Empty>, AutoCloseable {
  private static final int NODE_NAME = 1;
  private static final int RESOURCE_KINDS = 2;
  private static final int KEY = 1;
  private static final int REASON = 1;
  private static final int META = 4;

  /**
   * Its messages go by the numbers of their fields, which an {@code Empty} keeps as unknown ones.
   */
  private static final MethodDescriptor<Empty, Empty> WATCH =
      MethodDescriptor.newBuilder(
              ProtoUtils.marshaller(Empty.getDefaultInstance()),
              ProtoUtils.marshaller(Empty.getDefaultInstance()))
          .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
          .setFullMethodName("metadata.Metadata/Watch")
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
      UnknownFieldSet.Builder selector =
          UnknownFieldSet.newBuilder()
              .mergeLengthDelimitedField(NODE_NAME, ByteString.copyFromUtf8(Generator.node(n)));
      for (String kind : Generator.RELATED_KINDS) {
        selector.mergeLengthDelimitedField(
            RESOURCE_KINDS,
            UnknownFieldSet.newBuilder()
                .mergeLengthDelimitedField(KEY, ByteString.copyFromUtf8(kind))
                .build()
                .toByteString());
      }
      ClientCalls.asyncServerStreamingCall(
          channel.newCall(WATCH, CallOptions.DEFAULT),
          Empty.newBuilder().setUnknownFields(selector.build()).build(),
          this);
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
  public void onNext(Empty event) {
    if (text(event, REASON).equals("Create")) {
      creates.release();
    } else {
      onUpdate.accept(text(event, META));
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

  private static String text(Empty message, int field) {
    return ByteString.copyFrom(message.getUnknownFields().getField(field).getLengthDelimitedList())
        .toStringUtf8();
  }
}
