package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;

/**
 * Makes the cluster that {@code plimsoll demo} shows; run it with {@code sample/remake}. There are
 * three things to find in its etcd: release records that nobody prunes, a policy report that is
 * rewritten again and again, and the free space left by a deleted build cache. Its Secrets hold
 * only filler.
 */
final class SampleCluster {
  private static final String DUMPED =
      "nodes,pods,deployments,replicasets,statefulsets,daemonsets,crd,rollouts,vpa,hpa,pdb";
  private static final int PODS = 13;

  /** The nodes of each workload's pods. A pod for which none is left stays pending. */
  private static final Map<String, List<String>> NODES =
      Map.of(
          "checkout", List.of("node-a", "node-b", "node-c"),
          "storefront", List.of("node-a", "node-b", "node-d", "node-e"),
          "orders-db", List.of("node-b", "node-c", "node-d"),
          "prometheus", List.of("node-e"),
          "trainer", List.of("node-gpu"));

  private SampleCluster() {}

  /** Takes the folder of manifests, and the folder to write to. */
  public static void main(String[] args) throws IOException {
    Path manifests = Path.of(args[0]);
    Path output = Files.createDirectories(Path.of(args[1]));
    // The server's identity lease would carry the name of the machine that ran this.
    try (Etcd etcd = Etcd.builder().start();
        ApiServer api = ApiServer.start(etcd, "--feature-gates=APIServerIdentity=false")) {
      api.apply(Files.readString(manifests.resolve("crds.yaml")));
      api.kubectl("wait", "--for=condition=Established", "crd", "--all");
      api.apply(Files.readString(manifests.resolve("cluster.yaml")));
      api.startControllers();
      runPods(api);
      fillEtcd(api, etcd);

      Path snapshot = output.resolve("sample.db");
      etcd.etcdctl("snapshot", "save", snapshot.toString());
      pack(Files.readAllBytes(snapshot), output.resolve("sample.db.gz"));
      Files.delete(snapshot);
      pack(
          api.kubectl("get", DUMPED, "-A", "-o", "json").getBytes(UTF_8),
          output.resolve("sample.json.gz"));
    }
  }

  /** Plays the parts of the scheduler and the kubelets, and waits for the budget's controller. */
  private static void runPods(ApiServer api) {
    Supplier<List<String>> paths =
        () ->
            api.kubectl(
                    "get",
                    "pods",
                    "-A",
                    "-o",
                    "jsonpath={range .items[*]}{.metadata.namespace}/pods/{.metadata.name}{\"\\n"
                        + "\"}{end}")
                .lines()
                .toList();
    for (int tries = 0; paths.get().size() < PODS; tries++) {
      if (tries == 600) {
        throw new IllegalStateException("the controllers made only " + paths.get());
      }
    }
    NODES.forEach(
        (workload, nodes) -> {
          List<String> pods =
              paths.get().stream()
                  .filter(path -> path.contains("/pods/" + workload + "-"))
                  .toList();
          for (int i = 0; i < nodes.size(); i++) {
            String pod = "/api/v1/namespaces/" + pods.get(i);
            api.send(
                "POST",
                pod + "/binding",
                "{\"metadata\": {\"name\": \"%s\"}, \"target\": {\"name\": \"%s\"}}"
                    .formatted(pod.substring(pod.lastIndexOf('/') + 1), nodes.get(i)));
            api.send(
                "PATCH",
                pod + "/status",
                "{\"status\": {\"phase\": \"Running\", \"conditions\": [{\"type\": \"Ready\","
                    + " \"status\": \"True\"}]}}");
          }
        });
    api.kubectl("wait", "-n", "shop", "pdb/orders-db", "--for=jsonpath={.status.currentHealthy}=3");
  }

  private static void fillEtcd(ApiServer api, Etcd etcd) {
    for (int version = 1; version <= 48; version++) {
      api.send(
          "POST",
          "/api/v1/namespaces/shop/secrets",
          """
          {"metadata": {"name": "sh.helm.release.v1.storefront.v%d"}, "type": "helm.sh/release.v1",
           "stringData": {"release": "%s"}}\
          """
              .formatted(version, filler(60_000 + 400 * version)));
    }
    for (int n = 0; n < 400; n++) {
      api.send(
          "POST",
          "/api/v1/namespaces/ci/events",
          """
          {"metadata": {"name": "runner-%d.failed"}, "reason": "FailedScheduling", "type": "Warning",
           "involvedObject": {"kind": "Pod", "namespace": "ci", "name": "runner-%1$d"},
           "message": "0/3 nodes are available: 3 Insufficient memory."}\
          """
              .formatted(n));
    }
    api.send("POST", "/api/v1/namespaces/monitoring/configmaps", configMap("dashboards", 700_000));
    for (int n = 0; n < 16; n++) {
      api.send("POST", "/api/v1/namespaces/ci/configmaps", configMap("build-cache-" + n, 500_000));
    }
    api.send("DELETE", "/api/v1/namespaces/ci/configmaps", "");
    etcd.compact();

    String reports = "/apis/wgpolicyk8s.io/v1alpha2/namespaces/shop/policyreports";
    api.send(
        "POST",
        reports,
        """
        {"apiVersion": "wgpolicyk8s.io/v1alpha2", "kind": "PolicyReport",
         "metadata": {"name": "pod-security"}, "results": "%s"}\
        """
            .formatted(filler(45_000)));
    for (int scan = 1; scan <= 90; scan++) {
      api.send("PATCH", reports + "/pod-security", "{\"scan\": " + scan + "}");
    }
  }

  private static String configMap(String name, int bytes) {
    return "{\"metadata\": {\"name\": \"%s\"}, \"data\": {\"content\": \"%s\"}}"
        .formatted(name, filler(bytes));
  }

  private static String filler(int bytes) {
    return "x".repeat(bytes);
  }

  private static void pack(byte[] bytes, Path file) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(bytes);
    }
  }
}
