package dev.plimsoll.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.AlarmRequest;
import io.etcd.jetcd.api.AlarmResponse;
import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.Event;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.MemberListResponse;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.ResponseHeader;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A stand-in for kine over SQL, which cannot be installed where the tests run. It behaves as kine's
 * {@code pkg/server} and {@code pkg/logstructured} do: a range is the prefix that its end implies,
 * a watch is of a prefix only if its key ends in a slash, and no header names a cluster or a
 * member.
 */
final class FakeKine implements AutoCloseable {
  static final long SIZE_BYTES = 5 << 20;

  /** The ways in which versions of kine have read the key at which a page starts. */
  enum Paging {
    /** The key is compared as it is, and the page starts at it. */
    FROM_KEY,
    /** Zero bytes are trimmed from the key, and the page starts after it. */
    AFTER_TRIMMED_KEY,
    /** This is no version of kine, but a server that loses keys: every later page is empty. */
    BROKEN
  }

  private final Paging paging;
  private final Server server;

  /** The row at index n has revision n + 1. */
  private final List<Event> rows = new ArrayList<>();

  private final Map<String, Long> createRevisions = new HashMap<>();
  private final Map<StreamObserver<WatchResponse>, String> watches = new HashMap<>();

  FakeKine(Paging paging) throws IOException {
    this.paging = paging;
    put("compact_rev_key", 0);
    put("/registry/health", 17);
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(new Kv())
            .addService(new Watch())
            .addService(new Maintenance())
            .addService(new Cluster())
            .build()
            .start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getPort();
  }

  synchronized long revision() {
    return rows.size();
  }

  synchronized void put(String key, int valueBytes) {
    long created = createRevisions.computeIfAbsent(key, absent -> revision() + 1);
    append(
        Event.EventType.PUT,
        key,
        KeyValue.newBuilder()
            .setCreateRevision(created)
            .setValue(ByteString.copyFrom(new byte[valueBytes])));
  }

  synchronized void delete(String key) {
    createRevisions.remove(key);
    append(Event.EventType.DELETE, key, KeyValue.newBuilder());
  }

  /** Returns the size of each value whose key starts with a slash. */
  synchronized Map<String, Integer> sizes() {
    Map<String, Integer> sizes = new TreeMap<>();
    at(revision()).subMap("/", "0").forEach((key, row) -> sizes.put(key, row.getValue().size()));
    return sizes;
  }

  private void append(Event.EventType type, String key, KeyValue.Builder row) {
    row.setKey(ByteString.copyFromUtf8(key)).setModRevision(revision() + 1);
    Event event = Event.newBuilder().setType(type).setKv(row).build();
    rows.add(event);
    watches.forEach((watch, watched) -> send(watch, watched, event));
  }

  private static void send(StreamObserver<WatchResponse> watch, String watched, Event event) {
    String key = event.getKv().getKey().toStringUtf8();
    if (watched.endsWith("/") ? key.startsWith(watched) : key.equals(watched)) {
      watch.onNext(
          WatchResponse.newBuilder()
              .setHeader(header(event.getKv().getModRevision()))
              .addEvents(event)
              .build());
    }
  }

  private NavigableMap<String, KeyValue> at(long revision) {
    NavigableMap<String, KeyValue> live = new TreeMap<>();
    for (Event row : rows.subList(0, (int) revision)) {
      live.compute(
          row.getKv().getKey().toStringUtf8(),
          (key, old) -> row.getType() == Event.EventType.DELETE ? null : row.getKv());
    }
    return live;
  }

  private static ResponseHeader header(long revision) {
    return ResponseHeader.newBuilder().setRevision(revision).build();
  }

  private static <T> void reply(StreamObserver<T> call, T answer) {
    call.onNext(answer);
    call.onCompleted();
  }

  private synchronized RangeResponse range(RangeRequest request) {
    long revision = request.getRevision() == 0 ? revision() : request.getRevision();
    String key = request.getKey().toStringUtf8();
    RangeResponse.Builder response = RangeResponse.newBuilder().setHeader(header(revision));
    if (request.getRangeEnd().isEmpty()) {
      Optional.ofNullable(at(revision).get(key)).ifPresent(response::addKvs);
      return response.build();
    }
    byte[] end = request.getRangeEnd().toByteArray();
    end[end.length - 1]--;
    String implied = new String(end, UTF_8);
    String prefix = implied.endsWith("/") ? implied : implied + "/";
    NavigableMap<String, KeyValue> rest =
        switch (paging) {
          case FROM_KEY -> at(revision).tailMap(key, true);
          case AFTER_TRIMMED_KEY -> at(revision).tailMap(key.replace("\0", ""), false);
          case BROKEN -> key.equals(prefix) ? at(revision) : new TreeMap<>();
        };
    List<KeyValue> found =
        rest.values().stream()
            .filter(row -> row.getKey().toStringUtf8().startsWith(prefix))
            .toList();
    if (!request.getCountOnly()) {
      found.stream().limit(request.getLimit()).forEach(response::addKvs);
      response.setMore(found.size() > request.getLimit());
    }
    return response.setCount(found.size()).build();
  }

  private final class Kv extends KVGrpc.KVImplBase {
    @Override
    public void range(RangeRequest request, StreamObserver<RangeResponse> call) {
      reply(call, FakeKine.this.range(request));
    }
  }

  private final class Watch extends WatchGrpc.WatchImplBase {
    @Override
    public StreamObserver<WatchRequest> watch(StreamObserver<WatchResponse> call) {
      // With a handler, an answer to a cancelled call is dropped and does not throw.
      ((ServerCallStreamObserver<WatchResponse>) call).setOnCancelHandler(() -> {});
      return new StreamObserver<>() {
        @Override
        public void onNext(WatchRequest request) {
          String watched = request.getCreateRequest().getKey().toStringUtf8();
          synchronized (FakeKine.this) {
            call.onNext(WatchResponse.newBuilder().setHeader(header(0)).setCreated(true).build());
            rows.stream()
                .skip(request.getCreateRequest().getStartRevision() - 1)
                .forEach(row -> send(call, watched, row));
            watches.put(call, watched);
          }
        }

        @Override
        public void onError(Throwable cause) {}

        @Override
        public void onCompleted() {}
      };
    }
  }

  private static final class Maintenance extends MaintenanceGrpc.MaintenanceImplBase {
    @Override
    public void status(StatusRequest request, StreamObserver<StatusResponse> call) {
      reply(
          call,
          StatusResponse.newBuilder()
              .setHeader(header(0))
              .setDbSize(SIZE_BYTES)
              .setVersion("3.6.11")
              .build());
    }

    @Override
    public void alarm(AlarmRequest request, StreamObserver<AlarmResponse> call) {
      call.onError(Status.UNKNOWN.withDescription("alarm is not supported").asException());
    }
  }

  private final class Cluster extends ClusterGrpc.ClusterImplBase {
    @Override
    public void memberList(MemberListRequest request, StreamObserver<MemberListResponse> call) {
      reply(
          call,
          MemberListResponse.newBuilder()
              .addMembers(Member.newBuilder().setName("kine").addClientURLs(url()))
              .build());
    }
  }

  @Override
  public void close() {
    server.shutdownNow();
  }
}
