package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import dev.plimsoll.server.internal.broker.Broker;
import dev.plimsoll.server.internal.wire.Wire;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Jar;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** There is no kubelet, so the test runs what the pod would. */
@RealServers({
  "etcd",
  "kube-apiserver",
  "kube-controller-manager",
  "kubectl",
  "helm",
  "openssl",
  "prometheus"
})
class ManifestsIT {
  /** It lists every kind that the page shows, for which a feature must have the rights too. */
  private static final String SEARCH = "/page/search?page.filter=backup";

  private static final String PLUGIN =
      """
      import dev.plimsoll.spi.lister.*;
      import dev.plimsoll.spi.report.*;
      import java.util.List;

      public class Acme implements dev.plimsoll.spi.Plugin {
        public String name() { return "acme"; }
        public List<Report> reports() {
          return List.of(Report.named("acme", "Counts accounts.").reads(Report.Source.OBJECTS)
              .gauge(Gauge.of("acme_accounts", "Service accounts.", "count", "namespace"))
              .fromTable((arguments, context) ->
                  Table.of(context.listers().lister(ResourceKind.of("", "ServiceAccount"), Projection.NONE).all())
                      .column("namespace", Unit.TEXT, account -> account.ref().namespace())
                      .column("count", Unit.COUNT, account -> 1)));
        }
      }
      """;

  @TempDir private static Path folder;
  private static Machine machine;
  private static Path launcher;
  private static Path auditLog;
  private static ApiServer api;

  @BeforeAll
  static void deploy(Etcd etcd) throws IOException {
    machine = Machine.in(folder);
    launcher = machine.install(Archive.STANDALONE, "opt");
    auditLog = machine.root().resolve("audit.log");
    Path policy =
        machine.write(
            "audit.yaml",
            """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            rules: [{level: Metadata, userGroups: ["system:serviceaccounts:plimsoll"]}]
            """);
    api = ApiServer.start(etcd, "--audit-policy-file=" + policy, "--audit-log-path=" + auditLog);
    api.apply(Files.readString(Path.of("src/test/resources/add-ons.yaml")));
    Sample.applyTo(api);
    api.apply(Files.readString(Path.of("src/test/resources/autoscalers.yaml")));
    api.apply(Files.readString(Path.of("src/test/resources/pending.yaml")));
    api.kubectl(
        "annotate", "deployment/storefront", "-n", "shop", "spd.katalyst.kubewharf.io/enable=true");
    api.kubectl(
        "apply",
        "--validate=strict",
        "--warnings-as-errors",
        "-k",
        Path.of("../../deploy").toAbsolutePath().toString());
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  @Test
  void twoPodsAreAdmittedWhereOnlyRestrictedOnesAre() {
    assertThatThrownBy(() -> api.kubectl("run", "careless", "-n", "plimsoll", "--image=none"))
        .hasMessageContaining("violates PodSecurity \"restricted");
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThat(podsOf("plimsoll")).isEqualTo(2));
  }

  @Test
  void theServiceSelectsThePodsAndTheirPortsAreTheOnesListenedOn() {
    JsonNode template = read("deployment/plimsoll").at("/spec/template");
    JsonNode service = read("service/plimsoll").required("spec");

    assertThat(service.required("selector")).isEqualTo(template.at("/metadata/labels"));
    assertThat(service.required("ports"))
        .isNotEmpty()
        .allSatisfy(
            port ->
                assertThat(argumentOf(port.required("targetPort")))
                    .endsWith(":" + numberOf(port.required("targetPort"))));
    assertThat(List.of("startupProbe", "livenessProbe", "readinessProbe"))
        .allSatisfy(
            probe ->
                assertThat(arguments())
                    .contains(
                        "--health-probe-bind-address=:"
                            + numberOf(container().required(probe).at("/httpGet/port"))));
  }

  /** Not every network enforces a policy, so the address is what keeps the stream closed. */
  @Test
  void otherPodsReachOnlyTheMetricsAndTheProbes() {
    assertThat(arguments())
        .filteredOn(word -> word.contains("-address=") && !word.matches(".*=(0|127.0.0.1:.*)"))
        .containsExactly("--metrics-bind-address=:8080", "--health-probe-bind-address=:8081");
    JsonNode policy = read("networkpolicy/plimsoll").required("spec");
    assertThat(policy.at("/podSelector/matchLabels"))
        .isEqualTo(read("deployment/plimsoll").at("/spec/template/metadata/labels"));
    assertThat(policy.required("ingress"))
        .extracting(
            rule -> rule.findValuesAsString("port") + " from " + rule.findValues("matchLabels"))
        .containsExactly("[8080] from []", "[8081] from []");
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "nodes", "vpa", "stream"})
  void aFeatureUsesEveryRightThatItBringsAndAsksForNoOther(String feature) throws IOException {
    String name = "plimsoll-" + feature;
    Chart.install(api, name, Chart.only(feature));
    Set<Right> granted = Right.grantedBy(read("clusterrole/" + name));

    try (Served served = serve(name)) {
      for (JsonNode probe : read("deployment/" + name).findValues("httpGet")) {
        assertThat(served.get("health", probe.required("path").asString())).contains("ok");
      }
      switch (feature) {
        case "check" -> useCheck(served);
        case "nodes" -> useNodes(served);
        case "vpa" -> useAutoscalers(served);
        default -> useStream(served);
      }
      assertHasTheSeriesOfItsAlerts(served, name);
      served
          .patiently()
          .untilAsserted(
              () ->
                  assertThat(Sets.difference(granted, Right.decided("allow", name, auditLog)))
                      .as("unused")
                      .isEmpty());
      assertThat(served.running().stop().status()).isZero();
    }
    assertThat(Right.decided("forbid", name, auditLog))
        .isEqualTo(
            feature.equals("stream")
                ? Set.of()
                : Set.of(new Right("list", "argoproj.io", "rollouts")));
  }

  private static void useCheck(Served served) {
    allowRollouts(served, "check", "check");
    assertThat(served.api("check").findValuesAsString("code")).contains("TargetMissing");
    served
        .patiently()
        .untilAsserted(
            () ->
                assertThat(served.api("check?lose=device").findValuesAsString("name"))
                    .contains("train"));
  }

  private static void useNodes(Served served) {
    allowRollouts(served, "nodes", "replicas");
    assertThat(served.api("nodes").required("nodes")).hasSize(7);
    assertThat(served.api("capacity?by=label:team").required("complete").asBoolean()).isTrue();
    assertThat(served.api("capacity/pending").findValuesAsString("name")).contains("with-volume");
    served
        .patiently()
        .untilAsserted(
            () ->
                assertThat(served.api("capacity?lose=device").findValuesAsString("name"))
                    .contains("train"));
    assertThat(served.api("capacity?withVpa=true").findValues("proposedRequests")).isNotEmpty();
    assertThat(served.api("plan").required("pools")).isNotEmpty();
    served.get("http", SEARCH);
    assertThat(served.api("replicas").findValuesAsString("name")).contains("checkout", "search");
  }

  private static void useAutoscalers(Served served) {
    allowRollouts(served, "vpa", "vpa/audit");
    assertThat(served.api("vpa/audit").findValuesAsString("code")).contains("TargetMissing");

    assertThat(served.api("vpa/explain").required("pods")).isNotEmpty();
    assertThat(served.api("vpa/savings").findValuesAsString("name")).contains("storefront");
    served.get("http", SEARCH);
  }

  /** A custom workload leaves the pod ready and the answer incomplete, until the values name it. */
  private static void allowRollouts(Served served, String feature, String route) {
    assertThat(served.api(route).required("complete").asBoolean()).isFalse();
    Chart.install(
        api,
        "plimsoll-" + feature,
        Chart.only(feature) + "customWorkloads: [rollouts.argoproj.io]");
    served.patiently().until(() -> served.api(route).required("complete").asBoolean());
  }

  /** These kinds are listed only once a subscriber asks for them. */
  private static void useStream(Served served) {
    Wire.Selector.Builder selector = Wire.Selector.newBuilder().setNodeName("device");
    List.of("Pod", "StatefulSet", "Job", "CronJob")
        .forEach(kind -> selector.putResourceKinds(kind, "true"));
    ManagedChannel channel =
        Grpc.newChannelBuilder(
                "dns:///" + served.url("broker"), InsecureChannelCredentials.create())
            .build();
    try {
      Iterator<Wire.Event> events =
          ClientCalls.blockingServerStreamingCall(
              channel,
              Broker.WATCH.toBuilder(
                      Broker.WATCH.getRequestMarshaller(),
                      ProtoUtils.marshaller(Wire.Event.getDefaultInstance()))
                  .build(),
              CallOptions.DEFAULT,
              selector.build());
      assertThat(events.next().getMeta()).contains("bound");
    } finally {
      channel.shutdownNow();
    }
  }

  @Test
  void storageThroughTheApiServerHasTheSeriesOfItsAlerts() throws IOException {
    String name = "plimsoll-storage";
    Chart.install(
        api,
        name,
        Chart.only("storage").replace("storage: {", "storage: {quotaBytes: 8589934592, "));

    try (Served served = serve(name)) {
      assertThat(served.api("storage").required("quotaBytes").asLong()).isEqualTo(8L << 30);
      assertThat(served.api("storage").required("complete").asBoolean()).isTrue();
      assertHasTheSeriesOfItsAlerts(served, name);
    }
    assertThat(Right.decided("forbid", name, auditLog)).isEmpty();
  }

  /** Only a store that is growing has a time to its quota. */
  private static void assertHasTheSeriesOfItsAlerts(Served served, String name) {
    List<String> series =
        Pattern.compile("plimsoll_\\w+")
            .matcher(
                String.join(
                    " ",
                    read("prometheusrule/" + name).required("spec").findValuesAsString("expr")))
            .results()
            .map(found -> "\n" + found.group())
            .filter(one -> !one.endsWith("time_to_quota_seconds"))
            .toList();
    served
        .patiently()
        .untilAsserted(() -> assertThat(served.get("metrics", "/metrics")).contains(series));
  }

  @Test
  void withEverythingOnEachAlertCanFireAndEachPanelHasData() throws IOException {
    String name = "plimsoll-everything";
    machine.certify("tls", "rsa:2048");
    Path certificate = machine.root().resolve("tls.crt");
    Path key = machine.root().resolve("tls.key");
    api.kubectl(
        "create",
        "secret",
        "generic",
        "keys",
        "-n",
        "plimsoll",
        "--from-literal=token=" + UUID.randomUUID(),
        "--from-file=" + certificate,
        "--from-file=" + key,
        "--from-file=ca.crt=" + certificate);
    api.kubectl(
        "create",
        "configmap",
        "plugin",
        "-n",
        "plimsoll",
        "--from-file="
            + Jar.compile(folder, PLUGIN).offering("Acme").writeTo(folder.resolve("acme.jar")));

    try (Etcd store =
        Etcd.builder()
            .flag("--quota-backend-bytes=" + (16 << 20))
            .mutualTls(certificate, key, certificate)
            .start()) {
      store.put("/registry/configmaps/shop/first", 1_000);
      Chart.install(
          api, name, Chart.everything().replace("https://127.0.0.1:2379", store.endpoint()));
      try (Served served = serve(name);
          Prometheus prometheus =
              Prometheus.scraping(served.url("metrics"), read("servicemonitor/" + name), folder)) {
        JsonNode rules = read("prometheusrule/" + name).requiredAt("/spec/groups/0/rules");
        JsonNode dashboard =
            new JsonMapper()
                .readTree(read("configmap/" + name).requiredAt("/data/plimsoll.json").asString());
        Set<String> fired = new TreeSet<>();
        Supplier<Set<String>> firing =
            () -> {
              Set<String> now = prometheus.firing(rules);
              fired.addAll(now);
              return now;
            };

        served
            .patiently()
            .untilAsserted(
                () -> assertThat(firing.get()).containsOnly("PlimsollCheckErrors", "VpaBroken"));
        served
            .patiently()
            .untilAsserted(
                () -> {
                  assertThat(served.get("metrics", "/metrics")).contains("acme_accounts{");
                  assertThat(rules)
                      .filteredOn(rule -> rule.at("/labels/series").isString())
                      .hasSize(7)
                      .allSatisfy(
                          rule ->
                              assertThat(prometheus.query(rule.required("expr").asString()))
                                  .containsOnlyKeys(Prometheus.DROPPED));
                });

        AtomicInteger written = new AtomicInteger();
        Runnable write =
            () -> store.put("/registry/configmaps/shop/" + written.incrementAndGet(), 100_000);
        served
            .patiently()
            .untilAsserted(
                () -> {
                  write.run();
                  assertThat(firing.get()).contains("EtcdQuotaWithinADay", "EtcdQuotaWithinHours");
                });
        assertThatThrownBy(() -> IntStream.range(0, 1_000).forEach(n -> write.run()))
            .hasMessageContaining("space exceeded");
        served
            .patiently()
            .untilAsserted(
                () ->
                    assertThat(firing.get())
                        .containsOnly(
                            "PlimsollCheckErrors",
                            "VpaBroken",
                            "EtcdQuotaWithinADay",
                            "EtcdQuotaWithinHours",
                            "EtcdNearQuota",
                            "EtcdAlarm"));
        served.patiently().untilAsserted(() -> prometheus.assertDraws(dashboard));

        store.stop(0);
        served
            .patiently()
            .untilAsserted(
                () ->
                    assertThat(firing.get())
                        .contains("PlimsollSourceBehind", "PlimsollSeriesMissing"));
        assertThat(served.running().stop().status()).isZero();
        await()
            .atMost(Duration.ofMinutes(2))
            .untilAsserted(() -> assertThat(firing.get()).containsOnly("PlimsollAbsent"));
        assertThat(fired).containsAll(rules.findValuesAsString("alert"));
      }
    }
    assertThat(Right.decided("forbid", name, auditLog)).isEmpty();
    await().atMost(Duration.ofMinutes(2)).until(() -> podsOf(name) == 2);
  }

  @Test
  void plimsollFindsNothingWrongWithItsOwnChart() throws IOException {
    Path rendered = machine.write("rendered.yaml", Chart.render(Chart.everything()));
    Path kubeconfig =
        machine.write("kubeconfig", api.kubectl("config", "view", "--raw", "--flatten"));

    JsonNode check =
        machine
            .run(
                launcher,
                "check",
                "-f",
                rendered,
                "--live",
                "--new",
                "--fail-on=warning",
                "-o",
                "json",
                "--kubeconfig",
                kubeconfig)
            .json();

    assertThat(check.required("findings")).isEmpty();
    assertThat(check.at("/checked/budgets").asInt()).isGreaterThan(1);
  }

  private static Served serve(String name) throws IOException {
    return Pod.serve(machine, api, launcher, read("deployment/" + name));
  }

  private static long podsOf(String name) {
    return api.kubectl(
            "get", "pods", "-n", "plimsoll", "-l", "app.kubernetes.io/name=" + name, "-o", "name")
        .lines()
        .count();
  }

  private static JsonNode read(String what) {
    return new JsonMapper().readTree(api.kubectl("get", what, "-n", "plimsoll", "-o", "json"));
  }

  private static JsonNode container() {
    return read("deployment/plimsoll").requiredAt("/spec/template/spec/containers/0");
  }

  private static List<String> arguments() {
    return container().required("args").valueStream().map(JsonNode::asString).toList();
  }

  private static String argumentOf(JsonNode portName) {
    String flag = "--" + portName.asString() + "-bind-address=";
    return arguments().stream().filter(word -> word.startsWith(flag)).findFirst().orElseThrow();
  }

  private static int numberOf(JsonNode portName) {
    return container()
        .required("ports")
        .valueStream()
        .filter(port -> port.required("name").equals(portName))
        .findFirst()
        .orElseThrow()
        .required("containerPort")
        .asInt();
  }
}
