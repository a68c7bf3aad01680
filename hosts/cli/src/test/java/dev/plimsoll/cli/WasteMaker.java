package dev.plimsoll.cli;

import static org.awaitility.Awaitility.await;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Makes waste in one namespace as users do, and knows by itself which objects can go. */
final class WasteMaker {
  static final String RBAC = "rbac.authorization.k8s.io/v1";
  static final String POD = ", \"spec\": {\"containers\": [{\"name\": \"a\", \"image\": \"a\"}]}";
  static final String JOB =
      ", \"spec\": {\"template\": {\"spec\": {\"restartPolicy\": \"Never\", \"containers\":"
          + " [{\"name\": \"a\", \"image\": \"a\"}]}}}";
  static final String WORKLOAD =
      ", \"spec\": {\"selector\": {\"matchLabels\": {\"a\": \"b\"}}, \"template\": {\"metadata\":"
          + " {\"labels\": {\"a\": \"b\"}}"
          + POD
          + "}}";

  private static final int KEPT = 3;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final ApiServer api;
  private final String namespace;
  private final Path folder;
  private final Random random;

  /** As {@code resource/name}. */
  private final Set<String> waste = new TreeSet<>();

  private final List<String> replicaSets = new ArrayList<>();

  WasteMaker(ApiServer api, String namespace, Path folder, Random random) {
    this.api = api;
    this.namespace = namespace;
    this.folder = folder;
    this.random = random;
    api.kubectl("create", "namespace", namespace);
  }

  static String definition(String kind, boolean served) {
    return """
    ---
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %1$ss.example.com},
     spec: {group: example.com, scope: Namespaced, names: {plural: %1$ss, kind: %2$s},
       versions: [{name: v1, served: %3$s, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
    """
        .formatted(kind.toLowerCase(Locale.ROOT), kind, served);
  }

  static String owner(String apiVersion, String kind, String name, String uid) {
    return "{\"apiVersion\": \"%s\", \"kind\": \"%s\", \"name\": \"%s\", \"uid\": \"%s\", \"controller\": true}"
        .formatted(apiVersion, kind, name, uid);
  }

  /** Creates an object, and returns a reference that makes it an owner. */
  String create(String apiVersion, String kind, String name, String owners, String rest) {
    String json =
        "{\"apiVersion\": \"%s\", \"kind\": \"%s\", \"metadata\": {\"name\": \"%s\", \"ownerReferences\": [%s]}%s}"
            .formatted(apiVersion, kind, name, owners, rest);
    JsonNode made = new JsonMapper().readTree(api.send("POST", path(apiVersion, kind), json));
    return owner(apiVersion, kind, name, made.at("/metadata/uid").asString());
  }

  private String path(String apiVersion, String kind) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/")
        + apiVersion
        + (kind.startsWith("Cluster") ? "" : "/namespaces/" + namespace)
        + "/"
        + kind.toLowerCase(Locale.ROOT)
        + "s";
  }

  private List<JsonNode> list(String apiVersion, String kind, String query) {
    return new JsonMapper()
        .readTree(api.get(path(apiVersion, kind) + query))
        .get("items")
        .valueStream()
        .toList();
  }

  /** Does what a kubelet would when a pod's containers succeed. */
  void end(String pod) {
    api.send(
        "PATCH",
        path("v1", "Pod") + "/" + pod + "/status",
        "{\"status\": {\"phase\": \"Succeeded\"}}");
  }

  /** Rolls out, upgrades and runs things under the real controllers, and returns what can go. */
  Set<String> fill() throws IOException {
    rollOut(KEPT + 2 + random.nextInt(3));
    release(KEPT + 2 + random.nextInt(2));
    runJobs(2 + random.nextInt(3));
    return waste;
  }

  private void rollOut(int revisions) {
    create(
        "apps/v1",
        "Deployment",
        "web",
        "",
        WORKLOAD.replace("\"selector\"", "\"replicas\": 0, \"selector\""));
    for (int revision = 1; revision <= revisions; revision++) {
      if (revision > 1) {
        api.kubectl("set", "image", "-n", namespace, "deploy/web", "a=a:" + revision);
      }
      JsonNode set = awaitRevision(revision).get("metadata");
      String name = set.get("name").asString();
      replicaSets.add(name);
      create(
          "example.com/v1",
          "Scan",
          name,
          owner("apps/v1", "ReplicaSet", name, set.get("uid").asString()),
          "");
      if (revision <= revisions - KEPT) {
        waste.addAll(List.of("replicasets/" + name, "scans/" + name));
      }
    }
  }

  private JsonNode awaitRevision(int revision) {
    return await()
        .atMost(PATIENCE)
        .until(
            () ->
                list("apps/v1", "ReplicaSet", "").stream()
                    .filter(
                        set ->
                            set.at("/metadata/annotations/deployment.kubernetes.io~1revision")
                                    .asInt(0)
                                == revision)
                    .findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  private void release(int revisions) throws IOException {
    Path templates = Files.createDirectories(folder.resolve("chart/templates"));
    Files.writeString(
        templates.resolveSibling("Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}");
    Files.writeString(
        templates.resolve("job.yaml"),
        "{\"apiVersion\": \"batch/v1\", \"kind\": \"Job\", \"metadata\": {\"name\": \"migrate\"}"
            + JOB.replace("}}", "} }")
            + " }");
    for (int revision = 1; revision <= revisions; revision++) {
      helm("upgrade", "--install", "app", folder.resolve("chart").toString());
      if (revision <= revisions - KEPT) {
        waste.add("secrets/sh.helm.release.v1.app.v" + revision);
      }
    }
    finish("migrate");
  }

  private void helm(String... arguments) {
    List<String> helm =
        new ArrayList<>(
            List.of(
                "env",
                "HOME=" + folder,
                Programs.require("helm"),
                "--kubeconfig=" + api.kubeconfig(),
                "-n",
                namespace));
    helm.addAll(List.of(arguments));
    Child.run(helm, "", PATIENCE);
  }

  private void runJobs(int plain) {
    String owner = create("v1", "ConfigMap", "pipeline", "", "").replace("true", "false");
    Map<String, String> marks = new TreeMap<>();
    marks.put("argo", "\"annotations\": {\"argocd.argoproj.io/tracking-id\": \"a\"}");
    marks.put("flux", "\"labels\": {\"kustomize.toolkit.fluxcd.io/name\": \"a\"}");
    marks.put("owned", "\"ownerReferences\": [" + owner + "]");
    marks.put("held", "\"finalizers\": [\"example.com/hold\"]");
    for (int n = 0; n < plain; n++) {
      marks.put("plain-" + n, "");
      waste.add("jobs/plain-" + n);
    }
    marks.forEach(
        (job, mark) -> {
          create("batch/v1", "Job", job, "", JOB);
          api.send("PATCH", path("batch/v1", "Job") + "/" + job, "{\"metadata\": {" + mark + "}}");
        });
    marks.keySet().forEach(this::finish);
    create("batch/v1", "Job", "running", "", JOB);
    podOf("running");
  }

  private void finish(String job) {
    String pod = podOf(job);
    end(pod);
    api.kubectl("wait", "-n", namespace, "--for=condition=Complete", "job/" + job);
    waste.add("pods/" + pod);
  }

  private String podOf(String job) {
    return await()
        .atMost(PATIENCE)
        .until(() -> list("v1", "Pod", "?labelSelector=job-name=" + job), pods -> pods.size() == 1)
        .get(0)
        .at("/metadata/name")
        .asString();
  }

  /** Rolls back, installs again and runs a Job again, and returns what can still go. */
  Set<String> reuseSome() {
    api.kubectl("rollout", "undo", "-n", namespace, "deploy/web", "--to-revision=1");
    awaitRevision(replicaSets.size() + 1);
    waste.removeIf(key -> key.endsWith(replicaSets.get(0)));

    helm("uninstall", "app");
    api.kubectl("delete", "-n", namespace, "job/plain-0");
    await()
        .atMost(PATIENCE)
        .until(() -> list("v1", "Pod", "?labelSelector=job-name+in+(migrate,plain-0)").isEmpty());
    helm("install", "app", folder.resolve("chart").toString());
    create("batch/v1", "Job", "plain-0", "", JOB);
    podOf("migrate");
    podOf("plain-0");
    waste.removeIf(key -> key.matches("secrets/.*|\\w+/(migrate|plain-0).*"));
    return waste;
  }
}
