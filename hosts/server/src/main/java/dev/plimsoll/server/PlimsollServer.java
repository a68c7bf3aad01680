package dev.plimsoll.server;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.PluginCatalog;
import dev.plimsoll.server.internal.broker.Broker;
import dev.plimsoll.server.internal.broker.BrokerMetrics;
import dev.plimsoll.server.internal.http.Gate;
import dev.plimsoll.server.internal.http.HealthRoute;
import dev.plimsoll.server.internal.http.Limits;
import dev.plimsoll.server.internal.http.Listener;
import dev.plimsoll.server.internal.http.MetricsRoute;
import dev.plimsoll.server.internal.http.RotatingCertificate;
import dev.plimsoll.server.internal.http.Route;
import dev.plimsoll.server.internal.http.Site;
import dev.plimsoll.server.internal.parts.Parts;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.report.Report;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the metadata stream, metrics, health, a JSON API and a page. All of it is read-only. */
public final class PlimsollServer implements AutoCloseable {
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

  private PlimsollServer(Plimsoll plimsoll) {
    this.plimsoll = plimsoll;
  }

  /** Returns a builder that listens nowhere yet. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns what it serves from, to ask or to feed. It closes with the server if the server started
   * it.
   */
  public Plimsoll plimsoll() {
    return plimsoll;
  }

  /** Returns where it listens, with the ports that were chosen. */
  public Map<Port, InetSocketAddress> addresses() {
    return Collections.unmodifiableMap(bound);
  }

  /**
   * Ends each stream with an error status, so that clients reconnect, and closes what it opened.
   */
  @Override
  public void close() {
    for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
      closer.run();
    }
  }

  /** Says what to serve, and where. */
  public static final class Builder {
    private final Map<Port, InetSocketAddress> addresses = new EnumMap<>(Port.class);
    private final Set<String> parts = new LinkedHashSet<>();
    private final Set<String> hosts = new HashSet<>();
    private @Nullable Path tokenFile;
    private Broker.@Nullable Tls tls;
    private Supplier<Optional<RotatingCertificate>> httpTls = Optional::empty;

    private Builder() {}

    /** Listens on an address. Port 0 picks a free one. */
    public Builder bind(Port port, InetSocketAddress address) {
      addresses.put(port, address);
      return this;
    }

    /**
     * Serves a part: {@code broker}, or the {@link Report#part} of some reports. If none is named,
     * all that the sources allow are served.
     */
    public Builder enable(String part) {
      parts.add(requireNonNull(part));
      return this;
    }

    /**
     * Serves the page and the API over TLS, from PEM files that are read again whenever they
     * change.
     */
    public Builder httpTls(Path certificate, Path key) {
      httpTls = () -> Optional.of(RotatingCertificate.read(certificate, key));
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
      sources.expect(RelationOf.class);
      if (!parts.isEmpty() && !anyPartReadsStorage(sources)) {
        sources.set("storage.provider", "none");
      }
      return open(sources::startInBackground, true);
    }

    /**
     * Listens, and serves a Plimsoll that the host has started, such as one that it has injected.
     * Closing the server leaves that running.
     *
     * @throws PlimsollException if it cannot; what had been opened is closed
     */
    public PlimsollServer serve(Plimsoll plimsoll) {
      return open(() -> plimsoll, false);
    }

    private boolean anyPartReadsStorage(Plimsoll.Builder sources) {
      try (PluginCatalog catalog = sources.loadPlugins()) {
        return catalog.plugins().stream()
            .flatMap(plugin -> plugin.reports().stream())
            .anyMatch(
                report -> parts.contains(report.part()) && report.reads(Report.Source.STORAGE));
      }
    }

    private PlimsollServer open(Supplier<Plimsoll> source, boolean owned) {
      Gate gate =
          Gate.of(
              Optional.ofNullable(addresses.get(Port.HTTP)), Optional.ofNullable(tokenFile), hosts);
      Optional<RotatingCertificate> https = httpTls.get();
      PlimsollServer server = new PlimsollServer(source.get());
      if (owned) {
        server.closers.push(server.plimsoll::close);
      }
      try {
        Parts served = new Parts(server.plimsoll, parts);
        server.closers.push(served::close);
        served.start();
        MetadataFeed feed = server.plimsoll.feed();
        BrokerMetrics brokerMetrics = new BrokerMetrics(feed);
        boolean streams = served.names().contains(Parts.BROKER);
        if (streams && addresses.containsKey(Port.BROKER)) {
          Broker broker =
              Broker.open(
                  requireNonNull(addresses.get(Port.BROKER)),
                  Optional.ofNullable(tls),
                  feed,
                  brokerMetrics);
          server.opened(Port.BROKER, broker.address(), broker::close);
        }
        listen(
            server,
            Port.METRICS,
            Optional.empty(),
            new MetricsRoute(served, streams ? brokerMetrics::collect : List::of));
        listen(server, Port.HEALTH, Optional.empty(), new HealthRoute(served));
        listen(server, Port.HTTP, https, gate.around(new Site(served)));
        return server;
      } catch (RuntimeException e) {
        server.close();
        throw e;
      }
    }

    private void listen(
        PlimsollServer server, Port port, Optional<RotatingCertificate> https, Route route) {
      InetSocketAddress address = addresses.get(port);
      if (address != null) {
        Limits limits = port == Port.HTTP ? Limits.SITE : Limits.MONITORING;
        Listener listener = Listener.open(address, https, limits, route);
        server.opened(port, listener.address(), listener::close);
      }
    }
  }

  private void opened(Port port, InetSocketAddress address, Runnable closer) {
    bound.put(port, address);
    closers.push(closer);
  }
}
