package dev.plimsoll.server;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.server.internal.Parts;
import dev.plimsoll.server.internal.broker.Broker;
import dev.plimsoll.server.internal.broker.BrokerMetrics;
import dev.plimsoll.server.internal.http.Gate;
import dev.plimsoll.server.internal.http.HealthRoute;
import dev.plimsoll.server.internal.http.Listener;
import dev.plimsoll.server.internal.http.MetricsRoute;
import dev.plimsoll.server.internal.http.Site;
import dev.plimsoll.spi.PlimsollException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Serves the metadata stream, metrics, health, a JSON API and a page. All of it is read-only. */
public final class PlimsollServer implements AutoCloseable {
  /** Something that can be served. More may be added. */
  public enum Part {
    /** The metadata stream. */
    BROKER,
    /** What fills etcd. */
    STORAGE,
    /** Nodes and replicas. */
    NODES,
    /** Vertical pod autoscalers. */
    VPA
  }

  /** Something that listens. More may be added. */
  public enum Port {
    /** The gRPC stream. */
    BROKER,
    /** {@code /metrics}. */
    METRICS,
    /** {@code /healthz} and {@code /readyz}. */
    HEALTH,
    /** The page and the JSON API. */
    HTTP
  }

  private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
  private final Map<Port, InetSocketAddress> bound = new EnumMap<>(Port.class);

  private final Plimsoll plimsoll;

  private PlimsollServer(Parts parts) {
    plimsoll = parts.plimsoll();
    closers.push(parts::close);
  }

  /** Returns a builder that listens nowhere yet. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns what it serves from, to ask or to feed. Closing the server closes it. */
  public Plimsoll plimsoll() {
    return plimsoll;
  }

  /** Returns where it listens, with the ports that were chosen. */
  public Map<Port, InetSocketAddress> addresses() {
    return Collections.unmodifiableMap(bound);
  }

  /** Ends each stream with an error status, so that clients reconnect, and closes everything. */
  @Override
  public void close() {
    for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
      closer.run();
    }
  }

  /** Says what to serve, and where. */
  public static final class Builder {
    private final Map<Port, InetSocketAddress> addresses = new EnumMap<>(Port.class);
    private final Set<Part> parts = EnumSet.noneOf(Part.class);
    private final Set<String> hosts = new HashSet<>();
    private @Nullable Path tokenFile;
    private Broker.@Nullable Tls tls;

    private Builder() {}

    /** Listens on an address. Port 0 picks a free one. */
    public Builder bind(Port port, InetSocketAddress address) {
      addresses.put(port, address);
      return this;
    }

    /** Serves a part. If none is named, all that the sources allow are served. */
    public Builder enable(Part part) {
      parts.add(part);
      return this;
    }

    /** Makes the page and the API ask for the token in a file. Off loopback this is needed. */
    public Builder tokenFile(Path file) {
      tokenFile = file;
      return this;
    }

    /** Accepts a name in the Host header, beside addresses and {@code localhost}. */
    public Builder allowHost(String name) {
      hosts.add(name.toLowerCase(Locale.ROOT));
      return this;
    }

    /**
     * Serves the stream over TLS, from PEM files; with an authority, only to clients that it
     * signed.
     */
    public Builder brokerTls(Path certificate, Path key, @Nullable Path clientAuthority) {
      tls = new Broker.Tls(certificate, key, Optional.ofNullable(clientAuthority));
      return this;
    }

    /**
     * Starts a Plimsoll, which the server then owns, and listens. It does not wait for the sources.
     * It adds the questions and the settings that its parts need to the builder.
     *
     * @throws PlimsollException if it cannot; what had been opened is closed
     */
    public PlimsollServer start(Plimsoll.Builder sources) {
      Gate gate =
          Gate.of(
              Optional.ofNullable(addresses.get(Port.HTTP)), Optional.ofNullable(tokenFile), hosts);
      Parts running = Parts.start(sources, parts);
      PlimsollServer server = new PlimsollServer(running);
      try {
        BrokerMetrics brokerMetrics = new BrokerMetrics(running.plimsoll().feed());
        addresses.forEach(
            (port, address) -> {
              if (port != Port.BROKER) {
                Listener listener =
                    Listener.open(
                        address,
                        switch (port) {
                          case METRICS -> new MetricsRoute(running, brokerMetrics);
                          case HTTP -> gate.around(new Site(running));
                          default -> new HealthRoute(running);
                        });
                server.opened(port, listener.address(), listener::close);
              } else if (running.serves(Part.BROKER)) {
                Broker broker =
                    Broker.open(
                        address,
                        Optional.ofNullable(tls),
                        running.plimsoll().feed(),
                        brokerMetrics);
                server.opened(port, broker.address(), broker::close);
              }
            });
        return server;
      } catch (RuntimeException e) {
        server.close();
        throw e;
      }
    }
  }

  private void opened(Port port, InetSocketAddress address, Runnable closer) {
    bound.put(port, address);
    closers.push(closer);
  }
}
