package dev.plimsoll.server;

import static dev.plimsoll.server.Clients.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.server.internal.wire.Wire;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@RealServers({"etcd", "kube-apiserver", "kubectl"})
class BrokerTest {
  private static final String[] FALCO = {
    "Pod", "Namespace", "Deployment", "Service", "ReplicaSet", "ReplicaController"
  };
  private static final String TEMPLATE =
      "template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}";

  private static ApiServer api;

  @BeforeAll
  static void grantTheChartsRights(ApiServer server) {
    api = server;
    api.kubectl(
        "create",
        "clusterrole",
        "chart",
        "--verb=get,list,watch",
        "--resource=pods,namespaces,services,replicationcontrollers,deployments,replicasets,daemonsets");
    api.kubectl("create", "clusterrolebinding", "chart", "--clusterrole=chart", "--user=chart");
  }

  private static Plimsoll.Builder asTheChart() {
    return Plimsoll.builder()
        .discoverPlugins()
        .set("kubernetes.kubeconfig", api.kubeconfig().toString())
        .set("kubernetes.as", "chart");
  }

  private static String uid(String object) {
    return api.kubectl("get", object, "-o", "jsonpath={.metadata.uid}");
  }

  private static String create(
      String apiVersion, String kind, String name, String owner, String spec) {
    api.apply(
        "{apiVersion: %s, kind: %s, metadata: {name: %s, labels: {z: z, app: web}, ownerReferences: [%s]}, spec: {%s}}"
            .formatted(apiVersion, kind, name, owner, spec));
    return "{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}"
        .formatted(apiVersion, kind, name, uid(kind + "/" + name));
  }

  private static void pod(String name, String owner) {
    create("v1", "Pod", name, owner, "nodeName: here, containers: [{name: a, image: a}]");
  }

  @Test
  void falcoIsToldWhatRelatesToItsNodeThroughARestart() throws Exception {
    String selecting = "selector: {matchLabels: {app: web}}, " + TEMPLATE;
    pod(
        "a",
        create(
            "apps/v1",
            "ReplicaSet",
            "web-1",
            create("apps/v1", "Deployment", "web", "", selecting),
            selecting));
    create("v1", "Service", "web", "", "selector: {app: web}, ports: [{port: 80}]");
    PlimsollServer server = Clients.onFreePorts().start(asTheChart());
    try (server;
        Agent falco = new Agent(server, InsecureChannelCredentials.create(), "here", FALCO)) {
      Clients.awaitReady(server);
      await()
          .atMost(PATIENCE)
          .until(falco::kinds, List.of("Deployment", "Namespace", "Pod", "ReplicaSet")::equals);
      Wire.Event pod = falco.known.get(uid("pod/a"));
      assertThat(pod.getMeta())
          .isEqualTo(
              "{\"labels\":{\"app\":\"web\",\"z\":\"z\"},\"name\":\"a\",\"namespace\":\"default\",\"uid\":\""
                  + uid("pod/a")
                  + "\"}");
      assertThat(pod.getStatus()).isEqualTo("{}");
      assertThat(pod.getRefs().getResourcesMap().entrySet())
          .extracting(refs -> refs.getKey() + refs.getValue().getListList())
          .containsExactlyInAnyOrder(
              "Namespace[" + uid("ns/default") + "]",
              "ReplicaSet[" + uid("rs/web-1") + "]",
              "Deployment[" + uid("deploy/web") + "]",
              "Service[" + uid("svc/web") + "]");

      api.send(
          "PATCH",
          "/api/v1/namespaces/default/pods/a/status",
          "{\"status\": {\"podIP\": \"10.0.0.5\"}}");
      await()
          .until(
              () ->
                  falco.kinds().contains("Service")
                      && falco
                          .known
                          .get(pod.getUid())
                          .getStatus()
                          .equals("{\"podIP\":\"10.0.0.5\"}"));

      api.stop();
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  Clients.body(server, Port.METRICS, "/metrics")
                      .contains("plimsoll_source_synced{source=\"Pod\"} 0"));
      assertThat(Clients.body(server, Port.HEALTH, "/readyz")).isEqualTo("ok\n");
      api.start();
      api.kubectl("delete", "pod", "a", "--force");
      pod("a", create("v1", "ReplicationController", "old", "", TEMPLATE));
      await()
          .atMost(PATIENCE)
          .until(falco::kinds, List.of("Namespace", "Pod", "ReplicationController")::equals);
      assertThat(falco.known).containsKey(uid("pod/a"));
      assertThat(falco.outOfTurn).isEmpty();

      try (Agent greedy =
          new Agent(server, InsecureChannelCredentials.create(), "here", "StatefulSet")) {
        assertThat(greedy.ended.get(1, TimeUnit.MINUTES)).isEqualTo(Status.Code.PERMISSION_DENIED);
      }
      assertThat(Clients.body(server, Port.METRICS, "/metrics"))
          .contains(
              "meta_collector_server_subscribers 1",
              "meta_collector_broker_dispatched_events{kind=\"Pod\",type=\"Delete\"} 1");
      server.close();
      assertThat(falco.ended.get(1, TimeUnit.MINUTES)).isEqualTo(Status.Code.UNAVAILABLE);
    }
  }

  @Test
  @RealServers("openssl")
  void clientCertificatesCanBeRequired(@TempDir Path folder) throws Exception {
    Path certificate = folder.resolve("tls.crt");
    Path key = folder.resolve("tls.key");
    Clients.run(
        folder,
        "",
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=test",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        key.toString(),
        "-out",
        certificate.toString());
    TlsChannelCredentials.Builder trusting =
        TlsChannelCredentials.newBuilder().trustManager(certificate.toFile());
    try (PlimsollServer server =
            Clients.onFreePorts()
                .enable("broker")
                .brokerTls(certificate, key, certificate)
                .start(asTheChart());
        Agent stranger = new Agent(server, trusting.build(), "nowhere", "Pod")) {
      assertThat(stranger.ended.get(1, TimeUnit.MINUTES)).isEqualTo(Status.Code.UNAVAILABLE);
      Callable<String> metrics = () -> Clients.body(server, Port.METRICS, "/metrics");
      try (Agent known =
          new Agent(
              server,
              trusting.keyManager(certificate.toFile(), key.toFile()).build(),
              "nowhere",
              "Pod")) {
        await()
            .atMost(PATIENCE)
            .until(metrics, text -> text.contains("meta_collector_server_subscribers 1"));
        assertThat(known.known).isEmpty();
      }
      await().until(metrics, text -> text.contains("meta_collector_server_subscribers 0"));
    }
  }
}
