package dev.plimsoll.benchmarks.process;

import static com.google.common.base.Preconditions.checkState;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atMost;
import static java.net.http.HttpResponse.BodyHandlers.ofString;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.measure.Ratios;
import dev.plimsoll.server.PlimsollServer.Port;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;

/**
 * Weighs a {@link GeneratedServer} in the chart's heap of 307 MiB: once it has answered for every
 * part, then with a subscriber for each node, and again after every pod was replaced while reports
 * were read.
 */
public final class LargestCluster {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final String MEGABYTES = "MB";

  private final HttpClient http = HttpClient.newHttpClient();
  private final Map<Port, Integer> ports = new EnumMap<>(Port.class);
  private final int pods;
  private final BufferedReader answers;
  private final Writer orders;

  private LargestCluster(Process server, int pods) {
    this.pods = pods;
    answers = server.inputReader(UTF_8);
    orders = server.outputWriter(UTF_8);
  }

  /** The targets are those of 150,000 pods, whatever the size. */
  public static Ratios run(int pods, boolean varied, Consumer<String> progress) throws Exception {
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx307m",
                "-XX:+UseSerialGC",
                "-XX:MaxNewSize=32m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dio.netty.noUnsafe=true",
                "-cp",
                System.getProperty("java.class.path"),
                GeneratedServer.class.getName(),
                String.valueOf(pods),
                String.valueOf(varied))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      return new LargestCluster(server, pods).weigh(progress);
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private Ratios weigh(Consumer<String> progress) throws Exception {
    for (Port port : Port.values()) {
      ports.put(port, (int) answer());
    }
    Ratios table = new Ratios();
    String what = "serve, %,d pods, live heap".formatted(pods);
    await(Port.HEALTH, "/readyz");
    readReports();
    table.add(what + "; ours : the target", MEGABYTES, order("weigh") / 1e6, 100, atMost(1));

    progress.accept(table.toString());
    int nodes = Generator.nodesFor(pods);
    try (Agents agents = new Agents(requireNonNull(ports.get(Port.BROKER)), update -> {})) {
      agents.subscribe(nodes, PATIENCE);
      String subscribed = what + " with %,d subscribers".formatted(nodes);
      double megabytes = order("weigh") / 1e6;
      table.add(subscribed + "; ours : the target", MEGABYTES, megabytes, 170, atMost(1));
      progress.accept(table.toString());
      orders.append("roll-out\n").flush();
      while (!answers.ready()) {
        await(Port.METRICS, "/metrics");
        Thread.sleep(5_000L * pods / 150_000);
      }
      // A new pod comes with its ReplicaSet, on each node.
      agents.awaitCreates(2 * (int) answer(), PATIENCE);
      readReports();
      table.add(
          subscribed + ", every pod replaced; ours : the target",
          MEGABYTES,
          order("weigh") / 1e6,
          170,
          atMost(1));
    }
    return table;
  }

  private void readReports() throws IOException, InterruptedException {
    awaitEveryPod();
    await(Port.METRICS, "/metrics");
    await(Port.HTTP, "/api/v1/storage");
    await(Port.HTTP, "/api/v1/vpa/audit");
    await(Port.HTTP, "/api/v1/capacity");
    await(Port.HTTP, "/api/v1/replicas");
    await(Port.HTTP, "/api/v1/vpa/explain?namespace=" + Generator.namespaceOf(0));
  }

  /** The server keeps a result for a while, and one from during a rollout has old and new pods. */
  private void awaitEveryPod() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (int counted = countPods(); counted != pods; counted = countPods()) {
      checkState(System.nanoTime() < deadline, "the server counts %s pods", counted);
      Thread.sleep(1_000);
    }
  }

  private int countPods() throws IOException, InterruptedException {
    return JsonMapper.shared()
        .readTree(await(Port.HTTP, "/api/v1/nodes"))
        .at("/total/podCount")
        .asInt();
  }

  /** Asks until the server no longer says that it is busy. */
  private String await(Port port, String path) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.get(port) + path)).build();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    HttpResponse<String> response = http.send(request, ofString());
    while (response.statusCode() == 503 && System.nanoTime() < deadline) {
      Thread.sleep(200);
      response = http.send(request, ofString());
    }
    checkState(response.statusCode() == 200, "%s answered %s", path, response.body());
    return response.body();
  }

  private long order(String order) throws IOException {
    orders.append(order).append('\n').flush();
    return answer();
  }

  private long answer() throws IOException {
    return Long.parseLong(requireNonNull(answers.readLine(), "the server has ended"));
  }
}
