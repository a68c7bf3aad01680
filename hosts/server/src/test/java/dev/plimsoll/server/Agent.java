package dev.plimsoll.server;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.server.internal.broker.Broker;
import dev.plimsoll.server.internal.wire.Wire;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Subscribes as Falco's plugin does, and replays what it is sent. */
final class Agent implements StreamObserver<Wire.Event>, AutoCloseable {
  final Map<String, Wire.Event> known = new ConcurrentHashMap<>();
  final List<Wire.Event> outOfTurn = new CopyOnWriteArrayList<>();
  final CompletableFuture<Status.Code> ended = new CompletableFuture<>();
  private final ManagedChannel channel;

  Agent(PlimsollServer server, ChannelCredentials credentials, String node, String... kinds) {
    channel =
        Grpc.newChannelBuilderForAddress(
                "127.0.0.1",
                server.addresses().get(PlimsollServer.Port.BROKER).getPort(),
                credentials)
            .build();
    Wire.Selector selector =
        Wire.Selector.newBuilder()
            .setNodeName(node)
            .putAllResourceKinds(Stream.of(kinds).collect(toMap(kind -> kind, kind -> "true")))
            .build();
    ClientCalls.asyncServerStreamingCall(
        channel.newCall(
            Broker.WATCH.toBuilder(
                    Broker.WATCH.getRequestMarshaller(),
                    ProtoUtils.marshaller(Wire.Event.getDefaultInstance()))
                .build(),
            CallOptions.DEFAULT),
        selector,
        this);
  }

  List<String> kinds() {
    return known.values().stream().map(Wire.Event::getKind).sorted().toList();
  }

  @Override
  public void onNext(Wire.Event event) {
    boolean deletes = event.getReason().equals("Delete");
    Wire.Event before = deletes ? known.remove(event.getUid()) : known.put(event.getUid(), event);
    if ((before == null) != event.getReason().equals("Create")
        || event.hasMeta() == deletes
        || event.hasSpec()) {
      outOfTurn.add(event);
    }
  }

  @Override
  public void onError(Throwable failure) {
    ended.complete(Status.fromThrowable(failure).getCode());
  }

  @Override
  public void onCompleted() {
    ended.complete(Status.Code.OK);
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
