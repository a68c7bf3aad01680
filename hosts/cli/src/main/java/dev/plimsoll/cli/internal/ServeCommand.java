package dev.plimsoll.cli.internal;

import com.google.common.net.HostAndPort;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.toolkit.Names;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * {@code plimsoll serve}, and {@code plimsoll run}, which Falco's chart calls as {@code
 * /meta-collector run}.
 *
 * @param standIn whether it is the latter
 * @param reports those that the plugins offer
 */
record ServeCommand(boolean standIn, List<Report> reports) implements Command {
  private static final String STREAM = "broker";

  static final Flag HTTP =
      Flag.of("--http-bind-address ADDRESS", "The page and the API (127.0.0.1:8090).");

  private static final Flag BROKER =
      Flag.of(
          "--broker-bind-address ADDRESS",
          "The gRPC metadata stream (port 45000). 0 turns any of these off.");
  private static final Flag METRICS =
      Flag.of("--metrics-bind-address ADDRESS", "/metrics (port 8080).");
  private static final Flag HEALTH =
      Flag.of("--health-probe-bind-address ADDRESS", "/healthz and /readyz (port 8081).");
  private static final Flag BROKER_CERT =
      Flag.of("--broker-server-cert FILE", "Serve the stream over TLS with this certificate.");
  private static final Flag BROKER_KEY = Flag.of("--broker-server-key FILE", "Its private key.");
  private static final Flag BROKER_CA =
      Flag.of(
          "--broker-client-ca FILE",
          "Accept only clients whose certificate this authority signed.");
  private static final Flag HTTP_CERT =
      Flag.of(
          "--http-server-cert FILE",
          "Serve the page and the API over TLS with this certificate. It is read again when it"
              + " changes.");
  private static final Flag HTTP_KEY = Flag.of("--http-server-key FILE", "Its private key.");
  private static final Flag TOKEN =
      Flag.of(
          "--token-file FILE", "The token that the page and the API ask for. Needed off loopback.");
  private static final Flag HOSTS =
      Flag.of(
          "--http-allowed-host NAME",
          "A name that they may be reached by, beside addresses and localhost.");

  /** These are accepted, and hidden, so that existing values of the chart keep working. */
  private static final List<Flag> ZAP =
      Stream.of(
              "devel",
              "encoder VALUE",
              "log-level VALUE",
              "stacktrace-level VALUE",
              "time-encoding VALUE")
          .map(flag -> Flag.of("--zap-" + flag, ""))
          .toList();

  @Override
  public String name() {
    return standIn ? "run" : "serve";
  }

  @Override
  public String description() {
    return standIn
        ? "Stands in for k8s-metacollector: the stream, metrics and health, on every interface."
        : "Serves the metadata stream, metrics, a JSON API and a page; on loopback unless told"
            + " otherwise.";
  }

  @Override
  public Map<String, String> examples() {
    return standIn
        ? Map.of("--broker-bind-address :45000", "What Falco's chart runs")
        : new TreeMap<>(
            Map.of(
                "",
                "Everything but storage, from your kubeconfig",
                "--enable " + String.join(",", parts()),
                "Storage too, which reads Secrets through the API server"));
  }

  @Override
  public List<Flag> flags() {
    List<Flag> stream = List.of(BROKER, METRICS, HEALTH, BROKER_CERT, BROKER_KEY, BROKER_CA);
    List<Flag> cluster = Flags.concat(Flags.FILES, Flags.API_SERVER);
    if (standIn) {
      return Flags.concat(stream, ZAP, cluster, Flags.SETTINGS);
    }
    List<Flag> own =
        Flags.concat(
            List.of(enable()),
            stream,
            List.of(HTTP, HTTP_CERT, HTTP_KEY, TOKEN, HOSTS, Flags.NAMESPACE, Flags.ALL_NAMESPACES),
            cluster,
            Flags.ETCD,
            Flags.SETTINGS);
    // A report's flag for a setting is the server's too, unless the name is taken. Those of a
    // report on the store are for a single read, and a server follows the store.
    Map<String, Flag> byName = new LinkedHashMap<>();
    Stream.concat(
            own.stream(),
            routed()
                .filter(report -> !report.reads(Report.Source.STORAGE))
                .flatMap(report -> report.options().stream())
                .filter(option -> option.setting().isPresent())
                .map(Flag::of))
        .forEach(flag -> byName.putIfAbsent(flag.toString(), flag));
    return List.copyOf(byName.values());
  }

  private Stream<Report> routed() {
    return reports.stream().filter(report -> !report.is(Report.Trait.LOCAL));
  }

  private List<String> parts() {
    return Stream.concat(Stream.of(STREAM), routed().map(Report::part)).distinct().toList();
  }

  private Flag enable() {
    return Flag.of(
            "--enable PARTS",
            "Any of "
                + String.join(", ", parts())
                + ". By default, what the sources allow, but not storage through the API server.")
        .offering(parts());
  }

  @Override
  public int run(Invocation call) throws InterruptedException {
    String host = standIn ? "" : "127.0.0.1";
    PlimsollServer.Builder server = PlimsollServer.builder();
    bind(server, Port.BROKER, call.find(BROKER).orElse(host + ":45000"));
    bind(server, Port.METRICS, call.find(METRICS).orElse(host + ":8080"));
    bind(server, Port.HEALTH, call.find(HEALTH).orElse(host + ":8081"));
    if (hasPair(call, BROKER_CERT, BROKER_KEY)) {
      server.brokerTls(
          path(call, BROKER_CERT),
          path(call, BROKER_KEY),
          call.find(BROKER_CA).map(Path::of).orElse(null));
    } else {
      call.refuse(List.of(BROKER_CA), "without " + BROKER_CERT + " and " + BROKER_KEY);
    }
    if (!standIn) {
      addPage(server, call);
    }
    List<String> parts =
        standIn
            ? List.of(STREAM)
            : call.list(enable()).stream().map(part -> part.toLowerCase(Locale.ROOT)).toList();
    parts.forEach(server::enable);
    PlimsollServer started = server.start(sources(call, parts).builder());
    if (parts.isEmpty() && !call.has(Flags.FILENAME) && !hasStore(started)) {
      call.terminal()
          .warn(
              "storage is not served. Give etcd's --endpoints, or --enable "
                  + String.join(",", parts())
                  + ", which reads Secrets through the API server");
    }
    return untilStopped(started, call, () -> {});
  }

  private static boolean hasStore(PlimsollServer server) {
    try {
      server.plimsoll().storage();
      return true;
    } catch (PlimsollException none) {
      return false;
    }
  }

  private Sources sources(Invocation call, List<String> parts) {
    List<Report> enabled = routed().filter(report -> parts.contains(report.part())).toList();
    // Only a part that is about the store itself is consent to read its Secrets.
    boolean ofTheStore =
        enabled.stream()
            .anyMatch(
                report ->
                    report.reads(Report.Source.STORAGE) && !report.reads(Report.Source.OBJECTS));
    Sources sources = new Sources(call);
    if (parts.isEmpty()
        || enabled.stream().anyMatch(report -> report.reads(Report.Source.STORAGE))) {
      (ofTheStore ? sources.allowStorageThroughApiServer() : sources).readStorage(false);
    } else {
      call.refuse(
          Flags.ETCD.stream().filter(flag -> !Flags.SNAPSHOTS.contains(flag)).toList(),
          "unless storage is among the parts of --enable");
      sources.withoutStorage();
    }
    boolean servesObjects =
        parts.isEmpty()
            || parts.contains(STREAM)
            || enabled.stream().anyMatch(report -> report.reads(Report.Source.OBJECTS));
    if (call.has(Flags.SNAPSHOT) && !servesObjects) {
      call.refuse(
          Flags.concat(Flags.FILES, Flags.API_SERVER), "when only a snapshot's storage is served");
    }
    sources.readObjects(!ofTheStore);
    return call.has(Flags.NAMESPACE) || call.has(Flags.ALL_NAMESPACES)
        ? sources.inNamespaces(false)
        : sources;
  }

  private static void addPage(PlimsollServer.Builder server, Invocation call) {
    bindPage(server, call);
    if (call.find(HTTP).equals(Optional.of("0"))) {
      call.refuse(List.of(HTTP_CERT, HTTP_KEY), "when the page is turned off");
    }
    if (hasPair(call, HTTP_CERT, HTTP_KEY)) {
      server.httpTls(path(call, HTTP_CERT), path(call, HTTP_KEY));
    }
    call.list(HOSTS).forEach(server::allowHost);
    call.find(TOKEN).map(Path::of).ifPresent(server::tokenFile);
  }

  static PlimsollServer.Builder bindPage(PlimsollServer.Builder server, Invocation call) {
    bind(server, Port.HTTP, call.find(HTTP).orElse("127.0.0.1:8090"));
    return server;
  }

  private static boolean hasPair(Invocation call, Flag certificate, Flag key) {
    if (call.has(certificate) != call.has(key)) {
      throw PlimsollException.invalidArgument("TLS needs both " + certificate + " and " + key);
    }
    return call.has(certificate);
  }

  private static Path path(Invocation call, Flag flag) {
    return Path.of(call.find(flag).orElseThrow());
  }

  /** Takes an address as Go does: {@code HOST:PORT}, or {@code :PORT} for every interface. */
  private static void bind(PlimsollServer.Builder server, Port port, String address) {
    if (address.equals("0")) {
      return;
    }
    try {
      HostAndPort parts = HostAndPort.fromString(address);
      server.bind(
          port,
          parts.getHost().isEmpty()
              ? new InetSocketAddress(parts.getPort())
              : new InetSocketAddress(InetAddress.getByName(parts.getHost()), parts.getPort()));
    } catch (IllegalArgumentException | IllegalStateException | UnknownHostException e) {
      throw PlimsollException.invalidArgument(
          '"' + address + "\" is not an address such as 127.0.0.1:8080 or :8080");
    }
  }

  /** Being told to stop is how a server ends well, so the status is then 0 and not the signal's. */
  static int untilStopped(PlimsollServer server, Invocation call, Runnable tidy)
      throws InterruptedException {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.close();
                  tidy.run();
                  Runtime.getRuntime().halt(0);
                }));
    server
        .addresses()
        .forEach(
            (port, address) -> {
              String scheme =
                  port == Port.BROKER
                      ? ""
                      : port == Port.HTTP && call.has(HTTP_CERT) ? "https://" : "http://";
              call.terminal()
                  .warn(
                      Names.of(port)
                          + " on "
                          + scheme
                          + HostAndPort.fromParts(address.getHostString(), address.getPort()));
              if (port == Port.HTTP
                  && !call.has(HTTP_CERT)
                  && !address.getAddress().isLoopbackAddress()) {
                call.terminal()
                    .warn(
                        "the page's token crosses the network in clear; give "
                            + HTTP_CERT
                            + " and "
                            + HTTP_KEY);
              }
            });
    Thread.currentThread().join();
    return 0;
  }
}
