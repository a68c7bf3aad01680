package dev.plimsoll.server;

import static dev.plimsoll.server.Clients.body;
import static dev.plimsoll.server.Clients.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@RealServers
class HttpTest {
  private static final String OBJECTS =
      """
      {apiVersion: v1, kind: Node, metadata: {name: "<i>node"}, status: {capacity: {cpu: 2}}}
      ---
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 4}}
      ---
      {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {targetRef: {kind: Job, name: "<i>job"}}}
      """;

  @TempDir static Path folder;
  private static Etcd etcd;
  private static PlimsollServer server;

  private static Plimsoll.Builder sources() {
    return Plimsoll.builder()
        .discoverPlugins()
        .set("etcd.endpoints", etcd.endpoint())
        .set("etcd.heartbeat", "100ms")
        .set("files.paths", folder.resolve("objects.yaml").toString());
  }

  @BeforeAll
  static void start(Etcd store) throws IOException {
    etcd = store;
    etcd.put("/registry/pods/shop/web", 90_000);
    Files.writeString(folder.resolve("objects.yaml"), OBJECTS);
    server = Clients.onFreePorts().start(sources());
    Clients.awaitReady(server);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String metrics() throws IOException {
    return body(server, Port.METRICS, "/metrics");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "GET /api/v1/storage?by=namespace&resource=pods | 200 | \"namespace\":\"shop\"",
        "GET /api/v1/nodes | 200 | \"capacity\":2000000000",
        "GET /api/v1/replicas?object=deploy/web&namespace=default | 200 | \"replicas\":4",
        "GET /api/v1/vpa/explain | 200 | \"pods\":[]",
        "GET /api/v1/vpa/audit | 200 | TargetMissing",
        "GET /api/v1/replicas?object=deploy/nope | 404 | NotFound",
        "GET /api/v1/replicas?object=secrets | 400 | not a workload",
        "GET /api/v1/storage?colour=red | 400 | parameters",
        "GET /page/object?type=nopes&name=a | 404 | no type",
        "GET /page/keys?page.list=rows&page.limit=1001 | 400 | from 0 to 1000 rows",
        "GET /page/keys?page.list=rows&page.at=middle | 400 | no position",
        "GET /page/reports/nodes?page.list=total | 400 | no such list",
        "GET /page/reports/nodes?page.colour=red | 400 | parameters",
        "GET /Paging.class | 404 | no such route",
        "GET /../META-INF/MANIFEST.MF | 400 | Bad Request",
        "POST /api/v1/storage | 405 | read-only"
      })
  void eachRequestGetsItsStatus(String request, int status, String text) throws IOException {
    String answer =
        await()
            .pollDelay(Duration.ZERO)
            .until(() -> send(server, Port.HTTP, request), reply -> !reply.contains("\"pending\""));
    assertThat(answer).startsWith("HTTP/1.1 " + status).contains(text);
  }

  @Test
  void aForeignHostOrAMissingTokenIsRefused() throws IOException {
    assertThat(send(server, Port.HTTP, "GET /", "Host: rebound.example"))
        .startsWith("HTTP/1.1 403");
    assertThatThrownBy(
            () ->
                PlimsollServer.builder().bind(Port.HTTP, new InetSocketAddress(0)).start(sources()))
        .hasMessageContaining("--token-file");
    try (PlimsollServer guarded =
        Clients.onFreePorts()
            .tokenFile(Files.writeString(folder.resolve("token"), "sesame\r\n"))
            .allowHost("plimsoll.example")
            .start(sources())) {
      String host = "Host: plimsoll.example:8090";
      assertThat(send(guarded, Port.HTTP, "GET /", host)).startsWith("HTTP/1.1 401");
      assertThat(send(guarded, Port.HTTP, "GET /", host, "Authorization: Bearer sesam"))
          .startsWith("HTTP/1.1 401");
      assertThat(send(guarded, Port.HTTP, "GET /", host, "Authorization: Bearer sesame"))
          .startsWith("HTTP/1.1 200");
      assertThat(send(guarded, Port.HTTP, "GET /", host, "Authorization: Basic OnNlc2FtZQ=="))
          .startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void readinessWaitsForASourceThatSpoilsOnlyItsOwnPart() throws IOException {
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint())) {
      proxy.cut();
      try (PlimsollServer waiting =
          Clients.onFreePorts().start(sources().set("etcd.endpoints", proxy.url()))) {
        await().until(() -> body(waiting, Port.HEALTH, "/readyz"), "waiting for storage\n"::equals);
        assertThat(send(waiting, Port.HTTP, "GET /api/v1/storage"))
            .startsWith("HTTP/1.1 503")
            .contains("\"complete\":false");
        assertThat(send(waiting, Port.HTTP, "GET /api/v1/nodes")).startsWith("HTTP/1.1 200");
        proxy.restore();
        Clients.awaitReady(waiting);
      }
    }
  }

  @Test
  void seriesComeAndGoWithTheirSubjectsAndNamespacesAreCapped() throws IOException {
    IntStream.range(0, 210).forEach(n -> etcd.put("/registry/events/ns-" + n + "/e", 10));
    await()
        .until(
            () ->
                metrics()
                    .contains("plimsoll_storage_written_bytes_total{resource=\"events\"} 2100"));
    assertThat(
            metrics()
                .lines()
                .filter(line -> line.startsWith("plimsoll_storage_namespace_value_bytes")))
        .hasSize(201);
    IntStream.range(0, 210).forEach(n -> etcd.delete("/registry/events/ns-" + n + "/e"));
    await().until(() -> !metrics().contains("events\""));
  }

  @Test
  @RealServers("promtool")
  void promtoolAcceptsTheMetrics() throws Exception {
    assertThat(metrics())
        .contains(
            "plimsoll_storage_objects{",
            "plimsoll_node_allocatable{",
            "plimsoll_vpa_findings{code=\"TargetMissing\"");
    Clients.run(folder, metrics(), "promtool", "check", "metrics");
  }
}
