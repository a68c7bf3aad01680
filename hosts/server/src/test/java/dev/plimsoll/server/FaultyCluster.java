package dev.plimsoll.server;

import static dev.plimsoll.server.Clients.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;

/**
 * Three members of etcd and an API server, which Plimsoll reaches through proxies as a service
 * account. Each step of writes puts its own number into a field that each report shows.
 */
final class FaultyCluster implements AutoCloseable {
  private static final String BINDINGS = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings";
  private static final String DEFINITIONS =
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  private static final String PODS = "/api/v1/namespaces/default/pods";
  private static final String WIDGETS = "/apis/example.com/v1/namespaces/default/widgets";
  private static final String VPAS =
      "/apis/autoscaling.k8s.io/v1/namespaces/default/verticalpodautoscalers";
  private static final String OBJECTS =
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: plimsoll}}
      ---
      {apiVersion: v1, kind: Node, metadata: {name: a}}
      ---
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}}}
      ---
      {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v},
        spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: none}, updatePolicy: {updateMode: "Off"}}}
      """;

  final History nodeCpu = new History();
  final History replicas = new History();
  final History widgetReplicas = new History();
  final History vpaTarget = new History();
  final History newestPod = new History();

  final Etcd etcd;
  final ApiServer api;
  final TcpProxy toEtcd;
  final TcpProxy toApi;
  private final Path folder;
  private final KeyPair signing;
  private final String accountUid;
  private long step;

  FaultyCluster(Path folder, int members) throws IOException, GeneralSecurityException {
    this.folder = folder;
    signing = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    Path publicKey =
        Files.writeString(
            folder.resolve("signing.pub"),
            "-----BEGIN PUBLIC KEY-----\n%s\n-----END PUBLIC KEY-----\n"
                .formatted(
                    Base64.getMimeEncoder().encodeToString(signing.getPublic().getEncoded())));
    etcd = Etcd.builder().members(members).start();
    api = ApiServer.start(etcd, "--service-account-key-file=" + publicKey);
    toEtcd = TcpProxy.to(etcd.endpoint());
    toApi = TcpProxy.to(api.url());

    define("autoscaling.k8s.io", "VerticalPodAutoscaler", "");
    defineWidgets();
    api.apply(OBJECTS);
    accountUid = api.kubectl("get", "serviceaccount", "plimsoll", "-o", "jsonpath={.metadata.uid}");
    grantRights();
    issueToken(Duration.ofDays(1));
    Files.writeString(
        folder.resolve("kubeconfig"),
        Files.readString(api.kubeconfig("none"))
            .replace(api.url(), toApi.url())
            .replace("token: \"none\"", "tokenFile: token"));
    writeStep();
  }

  /** Returns the API server as a source, with waits that are short enough for a test. */
  Plimsoll.Builder withApiServer() {
    return Plimsoll.builder()
        .discoverPlugins()
        .set("kubernetes.kubeconfig", folder.resolve("kubeconfig").toString())
        .set("kubernetes.watch-renewal", "3s")
        .set("kubernetes.poll-interval", "1s");
  }

  Plimsoll.Builder withApiServerAndEtcd() {
    return withApiServer()
        .set("etcd.endpoints", toEtcd.url())
        .set("etcd.heartbeat", "500ms")
        .set("etcd.dial-timeout", "3s");
  }

  /** Writes the next number everywhere. It throws at the first write that fails. */
  void writeStep() {
    long n = ++step;
    nodeCpu.write(
        n,
        () ->
            api.send(
                "PATCH",
                "/api/v1/nodes/a/status",
                json("{'status': {'capacity': {'cpu': %d}, 'allocatable': {'cpu': %1$d}}}", n)));
    String scale = json("{'spec': {'replicas': %d}}", n);
    replicas.write(
        n, () -> api.send("PATCH", "/apis/apps/v1/namespaces/default/deployments/web", scale));
    vpaTarget.write(
        n,
        () ->
            api.send(
                "PATCH", VPAS + "/v", json("{'spec': {'targetRef': {'name': 'step-%d'}}}", n)));
    newestPod.write(
        n,
        () ->
            api.send(
                "POST",
                PODS,
                json(
                    "{'metadata': {'name': 'step-%d', 'labels': {'step': '%1$d'}}, 'spec':"
                        + " {'nodeName': 'a', 'containers': [{'name': 'a', 'image': 'a'}]}}",
                    n)));
    api.send("DELETE", PODS + "?gracePeriodSeconds=0&labelSelector=step!%3D" + n, "");
    widgetReplicas.write(n, () -> api.send("PATCH", WIDGETS + "/w", scale));
  }

  void grantRights() {
    api.send(
        "POST",
        BINDINGS,
        json(
            "{'metadata': {'name': 'plimsoll'}, 'roleRef': {'kind': 'ClusterRole', 'name':"
                + " 'cluster-admin'}, 'subjects': [{'kind': 'ServiceAccount', 'namespace':"
                + " 'default', 'name': 'plimsoll'}]}"));
  }

  void revokeRights() {
    api.send("DELETE", BINDINGS + "/plimsoll", "");
  }

  /** Signs the token itself, since the server issues none that expires in under ten minutes. */
  void issueToken(Duration lifeLeft) {
    long expiry = Instant.now().plus(lifeLeft).getEpochSecond();
    String claims =
        json(
            "{'iss': 'https://localhost', 'aud': ['https://localhost'], 'sub':"
                + " 'system:serviceaccount:default:plimsoll', 'exp': %d, 'kubernetes.io':"
                + " {'namespace': 'default', 'serviceaccount': {'name': 'plimsoll', 'uid': '%s'}}}",
            expiry, accountUid);
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String signed =
        base64.encodeToString(json("{'alg': 'RS256'}").getBytes(UTF_8))
            + "."
            + base64.encodeToString(claims.getBytes(UTF_8));
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initSign(signing.getPrivate());
      signature.update(signed.getBytes(UTF_8));
      Path next =
          Files.writeString(
              folder.resolve("next"), signed + "." + base64.encodeToString(signature.sign()));
      Files.move(next, folder.resolve("token"), StandardCopyOption.ATOMIC_MOVE);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  void defineWidgets() {
    widgetReplicas.write(
        0,
        () -> {
          define(
              "example.com",
              "Widget",
              "'scale': {'specReplicasPath': '.spec.replicas', 'statusReplicasPath':"
                  + " '.status.replicas'}");
          retry(
              () ->
                  api.send(
                      "POST",
                      WIDGETS,
                      json(
                          "{'apiVersion': 'example.com/v1', 'kind': 'Widget', 'metadata': {'name':"
                              + " 'w'}, 'spec': {'replicas': 0}}")));
        });
  }

  void deleteWidgets() {
    widgetReplicas.write(
        History.ABSENT,
        () -> {
          api.send("DELETE", DEFINITIONS + "/widgets.example.com", "");
          await().atMost(PATIENCE).until(() -> !api.get(DEFINITIONS).contains("widgets"));
        });
  }

  void define(String group, String kind, String subresources) {
    String plural = kind.toLowerCase(Locale.ROOT) + "s";
    api.send(
        "POST",
        DEFINITIONS,
        json(
            """
            {'metadata': {'name': '%1$s.%2$s', 'annotations': {'api-approved.kubernetes.io': 'unapproved'}},
             'spec': {'group': '%2$s', 'scope': 'Namespaced', 'names': {'plural': '%1$s', 'kind': '%3$s'},
              'versions': [{'name': 'v1', 'served': true, 'storage': true, 'subresources': {%4$s},
               'schema': {'openAPIV3Schema': {'type': 'object', 'x-kubernetes-preserve-unknown-fields': true}}}]}}
            """,
            plural, group, kind, subresources));
    retry(() -> api.get("/apis/" + group + "/v1/" + plural));
  }

  /** Starts the members that are stopped, and waits until the API server has found them again. */
  void startEtcd() {
    etcd.start();
    api.start();
    retry(() -> api.get(PODS + "?limit=1"));
  }

  private static void retry(Runnable request) {
    await()
        .pollDelay(Duration.ZERO)
        .atMost(PATIENCE)
        .ignoreExceptions()
        .untilAsserted(request::run);
  }

  /** Takes single quotes for double ones. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  private static String json(String format, Object... values) {
    return format.formatted(values).replace('\'', '"');
  }

  @Override
  public void close() {
    toApi.close();
    toEtcd.close();
    api.close();
    etcd.close();
  }
}
