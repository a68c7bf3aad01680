package dev.plimsoll.server.internal.broker;

import com.google.protobuf.ByteString;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.spi.lister.Subscription;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/*
 * One client's stream. Events are taken from the feed only while the transport has room, so a client
 * that stops reading costs one flow-control window, and its changes merge in its mailbox. The
 * monitor keeps writes in order; nothing blocks while it is held.
 */
final class NodeStream {
  private final ServerCallStreamObserver<ByteString> call;
  private final Payloads payloads;
  private final BrokerMetrics metrics;
  private MetadataFeed.@Nullable Subscriber subscriber;
  private boolean ended;

  NodeStream(ServerCallStreamObserver<ByteString> call, Payloads payloads, BrokerMetrics metrics) {
    this.call = call;
    this.payloads = payloads;
    this.metrics = metrics;
  }

  synchronized void attach(MetadataFeed.Subscriber subscribed) {
    subscriber = subscribed;
    if (ended) {
      subscribed.close();
    }
    send();
  }

  synchronized void send() {
    while (!ended && subscriber != null && call.isReady()) {
      Optional<MetadataFeed.Event> event = subscriber.poll();
      if (event.isEmpty()) {
        return;
      }
      call.onNext(payloads.encode(event.get()));
      metrics.dispatched(event.get());
    }
  }

  /** The status is never OK, after which Falco's plugin would not reconnect. */
  synchronized void end(Status status) {
    if (!ended) {
      ended = true;
      Optional.ofNullable(subscriber).ifPresent(Subscription::close);
      call.onError(status.asRuntimeException());
    }
  }
}
