package dev.plimsoll.benchmarks.process;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;

import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.RealCluster;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs {@code serve} with every part in a heap of 256 MB, and a subscriber for each node. Then it
 * patches pods one at a time, and times each patch's way to its subscriber and to a plain watch.
 */
final class StreamLoad {
  private static final String ANY_PORT = "127.0.0.1:0";
  private static final Pattern LISTENING = Pattern.compile("(\\w+) on (?:http://)?[\\d.]+:(\\d+)");
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int MOST_PATCHES = 2_000;

  record Figures(
      double snapshotSeconds,
      double idleMegabytes,
      double busyMegabytes,
      List<Double> streamMillis,
      List<Double> watchMillis) {}

  private record Arrival(String label, long at) {}

  private final RealCluster cluster;
  private final Commands commands;
  private final int pods;
  private final BlockingQueue<Arrival> streamed = new LinkedBlockingQueue<>();
  private final BlockingQueue<Arrival> watched = new LinkedBlockingQueue<>();
  private final List<Double> streamMillis = new ArrayList<>();
  private final List<Double> watchMillis = new ArrayList<>();

  StreamLoad(RealCluster cluster, Commands commands, int pods) {
    this.cluster = cluster;
    this.commands = commands;
    this.pods = pods;
  }

  /** Returns what the server took until it was ready, and ends it. */
  Run untilReady() throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process server = start();
    try {
      awaitReady(requireNonNull(ports(server).get("health")));
      return Run.soFar(server, secondsSince(start));
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  Figures run() throws Exception {
    Process server = start();
    try {
      Map<String, Integer> ports = ports(server);
      awaitReady(requireNonNull(ports.get("health")));
      double idle = commands.liveHeap(server) / 1e6;
      long start = System.nanoTime();
      try (Agents agents =
          new Agents(
              requireNonNull(ports.get("broker")),
              meta -> streamed.add(new Arrival(meta, System.nanoTime())))) {
        agents.subscribe(Generator.nodesFor(pods), PATIENCE);
        double snapshot = secondsSince(start);
        double busy = commands.liveHeap(server) / 1e6;
        patch();
        return new Figures(snapshot, idle, busy, streamMillis, watchMillis);
      }
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private Process start() throws IOException {
    return commands.start(
        "256m",
        "serve",
        "--endpoints=" + cluster.etcd().endpoint(),
        "--broker-bind-address=" + ANY_PORT,
        "--metrics-bind-address=" + ANY_PORT,
        "--health-probe-bind-address=" + ANY_PORT,
        "--http-bind-address=" + ANY_PORT);
  }

  private static Map<String, Integer> ports(Process server) {
    return server
        .errorReader(UTF_8)
        .lines()
        .map(LISTENING::matcher)
        .filter(Matcher::find)
        .limit(4)
        .collect(toMap(line -> line.group(1), line -> Integer.valueOf(line.group(2))));
  }

  private static void awaitReady(int port) throws IOException, InterruptedException {
    HttpClient http = HttpClient.newHttpClient();
    HttpRequest probe =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/readyz")).build();
    long start = System.nanoTime();
    while (http.send(probe, HttpResponse.BodyHandlers.discarding()).statusCode() != 200) {
      checkState(secondsSince(start) < PATIENCE.toSeconds(), "the server never became ready");
      Thread.sleep(100);
    }
  }

  /** The first half of the patches warms both paths up. */
  private void patch() throws IOException, InterruptedException {
    Config config = Config.fromKubeconfig(Files.readString(cluster.api().kubeconfig()));
    Random random = new Random(1);
    int patches = Math.min(MOST_PATCHES, pods / 10);
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build();
        Watch watch = watchPods(client)) {
      for (int i = 0; i < patches; i++) {
        int workload = random.nextInt(pods / Generator.REPLICAS);
        String label = pods + "-" + i;
        long sent = System.nanoTime();
        cluster
            .api()
            .send(
                "PATCH",
                "/api/v1/namespaces/%s/pods/%s"
                    .formatted(
                        Generator.namespaceOf(workload),
                        Generator.podOf(workload, i % Generator.REPLICAS)),
                "{\"metadata\": {\"labels\": {\"patch\": \"" + label + "\"}}}");
        double throughStream = millisUntil(streamed, label, sent);
        double throughWatch = millisUntil(watched, label, sent);
        if (i >= patches / 2) {
          streamMillis.add(throughStream);
          watchMillis.add(throughWatch);
        }
      }
    }
  }

  private Watch watchPods(KubernetesClient client) {
    String now =
        JsonMapper.shared()
            .readTree(cluster.api().get("/api/v1/pods?limit=1"))
            .at("/metadata/resourceVersion")
            .asString();
    return client
        .pods()
        .inAnyNamespace()
        .watch(
            new ListOptionsBuilder().withResourceVersion(now).build(),
            new Watcher<>() {
              @Override
              public void eventReceived(Action action, Pod pod) {
                watched.add(
                    new Arrival(pod.getMetadata().getLabels().toString(), System.nanoTime()));
              }

              @Override
              public void onClose(WatcherException cause) {
                watched.add(new Arrival(cause.toString(), 0));
              }
            });
  }

  private static double millisUntil(BlockingQueue<Arrival> arrivals, String label, long sent)
      throws InterruptedException {
    Arrival next = arrivals.poll(PATIENCE.toSeconds(), SECONDS);
    if (next == null || !next.label.contains(label)) {
      throw new IllegalStateException("waited for patch " + label + ", and got " + next);
    }
    return (next.at - sent) / 1e6;
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
