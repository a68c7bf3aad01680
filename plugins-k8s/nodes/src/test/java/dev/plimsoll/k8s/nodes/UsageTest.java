package dev.plimsoll.k8s.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No kubelet or metrics-server can run here, so a small HTTP server stands in for the cluster. */
class UsageTest {
  private static final String DISCOVERY =
      """
      {"kind": "APIGroupDiscoveryList", "items": [{"metadata": {"name": "%s"}, "versions": [{"version": "%s", "resources": [%s]}]}]}\
      """;
  private static final String RESOURCE =
      """
      {"resource": "%s", "responseKind": {"kind": "%s"}, "scope": "%s", "verbs": ["list"]}\
      """;
  private static final String POD =
      """
      {"metadata": {"namespace": "ns", "name": "%s", "uid": "uid-%1$s", "annotations": {%s}}, "spec": {"nodeName": "n", "containers": [{"name": "a"}, {"name": "b"}]}}\
      """;

  private final Map<String, String> documents =
      new ConcurrentHashMap<>(
          Map.of(
              "/api",
              DISCOVERY.formatted(
                  "",
                  "v1",
                  RESOURCE.formatted("pods", "Pod", "Namespaced")
                      + ","
                      + RESOURCE.formatted("nodes", "Node", "Cluster")),
              "/apis",
              DISCOVERY.formatted(
                  "metrics.k8s.io",
                  "v1beta1",
                  RESOURCE.formatted("pods", "PodMetrics", "Namespaced")),
              "/api/v1/nodes",
              """
              {"items": [{"metadata": {"name": "n"}, "status": {"capacity": {"cpu": "2", "memory": "100", "ephemeral-storage": "15"}}},
                         {"metadata": {"name": "empty"}, "status": {"capacity": {"cpu": "12", "memory": "34"}}}]}\
              """,
              "/api/v1/pods",
              "{\"items\": ["
                  + POD.formatted("silent", "")
                  + ","
                  + POD.formatted(
                      "busy",
                      """
                      "kwok.x-k8s.io/usage-cpu": "1500m", "kwok.x-k8s.io/usage-memory": "15",
                      "plimsoll.dev/usage-ephemeral-storage": "12", "plimsoll.dev/usage-storage": "7\"\
                      """)
                  + "]}",
              "/apis/metrics.k8s.io/v1beta1/pods",
              metrics("2999392u"),
              "/api/v1/nodes/n/proxy/stats/summary",
              """
              {"pods": [{"podRef": {"name": "silent", "uid": "an-earlier-one"}, "cpu": {"usageNanoCores": 5}},
                {"podRef": {"uid": "uid-busy"}, "cpu": {"usageNanoCores": 3000000000}, "memory": {"workingSetBytes": 30, "usageBytes": 99},
                 "ephemeral-storage": {"usedBytes": 12}, "volume": [{"usedBytes": 1}, {"usedBytes": 7, "pvcRef": {"name": "data"}}]}]}\
              """));

  @TempDir Path folder;
  private HttpServer server;

  private static String metrics(String cpu) {
    return """
    {"items": [{"metadata": {"namespace": "ns", "name": "busy"},
      "containers": [{"usage": {"cpu": "%s", "memory": "29500m"}}, {"usage": {"cpu": "608000n", "memory": "500m"}}]}]}\
    """
        .formatted(cpu);
  }

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String document = documents.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(
                document != null
                    ? 200
                    : exchange.getRequestURI().getPath().contains("proxy") ? 403 : 404,
                0);
            exchange.getResponseBody().write(requireNonNullElse(document, "").getBytes(UTF_8));
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private Plimsoll.Builder host(String source) {
    return Hosts.live(
            Hosts.write(
                folder.resolve("kubeconfig"),
                """
                current-context: c
                contexts: [{name: c, context: {cluster: c}}]
                clusters: [{name: c, cluster: {server: "http://127.0.0.1:%d"}}]
                """
                    .formatted(server.getAddress().getPort())))
        .set("usage.source", source)
        .set("kubernetes.poll-interval", "50ms");
  }

  private static String figures(Plimsoll plimsoll, String node) {
    return plimsoll
        .resolve(new NodeSummaryOf(node))
        .answer()
        .orElseThrow()
        .resources()
        .values()
        .stream()
        .map(
            amounts ->
                amounts.used().map(Quantity::toString).orElse("?")
                    + "/"
                    + amounts.unused().map(Quantity::toString).orElse("?"))
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "declared, 3/0 30/70 12/3 7/?",
    "kubelet, 3/0 30/70 12/3 7/?",
    "metrics, 3/0 30/70 ?/? ?/?",
    "none, ?/? ?/? ?/? ?/?"
  })
  void usedSumsThePodsThatAreKnownAndUnusedNeverWraps(String source, String expected) {
    try (Plimsoll plimsoll = host(source).start()) {
      assertThat(figures(plimsoll, "n")).isEqualTo(expected);
      assertThat(Hosts.codes(plimsoll.resolve(new NodeSummaryOf("n"))))
          .isEqualTo(source.equals("none") ? List.of() : List.of(UsageOf.NO_USAGE));
      assertThat(figures(plimsoll, "empty")).isEqualTo("0/12 0/34 0/? 0/?");
    }
  }

  @Test
  void metricsArePolledAndAnAnswerThatCannotBeDecodedIsStale() {
    try (Plimsoll plimsoll = host("metrics").start()) {
      assertThat(figures(plimsoll, "n")).startsWith("3/0");
      documents.put("/apis/metrics.k8s.io/v1beta1/pods", "{\"items\": [{");
      await()
          .until(
              () ->
                  plimsoll.listers().statuses().stream()
                      .anyMatch(status -> status.state() == SourceStatus.State.STALE));
      documents.put("/apis/metrics.k8s.io/v1beta1/pods", metrics("999392u"));
      await().until(() -> figures(plimsoll, "n").startsWith("1/1"));
    }
  }

  @Test
  void aKubeletKnowsAStaticPodByTheUidThatItsMirrorNames() {
    documents.put(
        "/api/v1/pods",
        "{\"items\": ["
            + POD.formatted("etcd-n", "\"kubernetes.io/config.mirror\": \"uid-busy\"")
            + "]}");
    try (Plimsoll plimsoll = host("kubelet").start()) {
      assertThat(figures(plimsoll, "n")).isEqualTo("3/0 30/70 12/3 7/?");
      assertThat(plimsoll.resolve(new NodeSummaryOf("n")).reasons()).isEmpty();
    }
  }

  @Test
  void aKubeletThatIsDeniedDoesNotFailTheNode() {
    documents.remove("/api/v1/nodes/n/proxy/stats/summary");
    try (Plimsoll plimsoll = host("kubelet").start()) {
      assertThat(figures(plimsoll, "n")).isEqualTo("?/? ?/? ?/? ?/?");
      assertThat(Hosts.codes(plimsoll.resolve(new NodeSummaryOf("n"))))
          .containsExactly(Reason.DENIED);
    }
  }

  @Test
  void aTypeThatIsDiscoveredButNotFoundIsNotEmpty() {
    documents.remove("/api/v1/pods");
    try (Plimsoll plimsoll = host("none").start()) {
      assertThat(Hosts.codes(plimsoll.resolve(new NodeSummaryOf("n"))))
          .containsExactly(Reason.UNAVAILABLE);
    }
  }

  @Test
  void aPluginCanReplaceUsage() {
    Plugin flatRate =
        new Plugin() {
          @Override
          public String name() {
            return "flat-rate";
          }

          @Override
          public List<ResolverProvider<?, ?>> resolvers() {
            return List.of(
                ResolverProvider.of(
                        UsageOf.class,
                        context -> question -> Resolution.of(Map.of("cpu", Quantity.parse("250m"))))
                    .withPriority(1));
          }
        };
    try (Plimsoll plimsoll = host("metrics").plugin(flatRate).start()) {
      assertThat(figures(plimsoll, "n")).startsWith("500m/1500m ?/?");
    }
  }
}
