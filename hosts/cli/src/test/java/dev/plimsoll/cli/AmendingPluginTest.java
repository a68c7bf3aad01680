package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Jar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * A stranger's plugin that gives a kind replicas, amends the built-in answer, and adds two rules.
 */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class AmendingPluginTest {
  private static final String PLUGIN =
      """
      import dev.plimsoll.api.k8s.*;
      import dev.plimsoll.api.k8s.vpa.*;
      import dev.plimsoll.spi.*;
      import dev.plimsoll.spi.lister.*;
      import dev.plimsoll.spi.resolver.*;
      import dev.plimsoll.spi.storage.*;
      import java.util.*;
      public class Amends implements Plugin {
        public String name() { return "amends"; }
        public List<ResolverProvider<?, ?>> resolvers() {
          return List.of(
              ResolverProvider.<ReplicasOf, Replicas>of(ReplicasOf.class, context -> of -> of.workload().kind().equals("Flock")
                  ? Resolution.of(Replicas.of(7, 7, "app=flock")) : context.next(of)).withPriority(1),
              ResolverProvider.rule(FindingsOf.class, context -> of ->
                  List.of(Audit.Finding.warning(of.autoscaler(), new Reason("NoTeam", "it has no team", "")))),
              ResolverProvider.rule(WasteOf.class, context -> of -> List.of(
                  Waste.of(new Reason("Flocks", "", ""), KeyPlace.of("flocks.example.com", "default"), List.of("geese", "gone")),
                  Waste.of(new Reason("Again", "", ""), KeyPlace.of("flocks.example.com", "default"), List.of("geese")))));
        }
      }
      """;

  private static ApiServer api;
  private static Path jar;

  private static String definition(String group, String kind, String version) {
    return """
    ---
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
     metadata: {name: %1$ss.%2$s, annotations: {api-approved.kubernetes.io: unapproved}},
     spec: {group: %2$s, scope: Namespaced, names: {plural: %1$ss, kind: %3$s},
       versions: [{name: %4$s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    """
        .formatted(kind.toLowerCase(Locale.ROOT), group, kind, version);
  }

  @BeforeAll
  static void fill(ApiServer server, @TempDir Path folder) throws IOException {
    api = server;
    jar = Jar.compile(folder, PLUGIN).offering("Amends").writeTo(folder.resolve("amends.jar"));
    api.apply(
        definition("example.com", "Flock", "v1")
            + definition("autoscaling.k8s.io", "VerticalPodAutoscaler", "v1")
            + definition(
                "autoscaling.katalyst.kubewharf.io", "KatalystVerticalPodAutoscaler", "v1alpha1"));
    api.kubectl("wait", "--for=condition=Established", "crd", "--all");
    api.apply(
        """
        ---
        {apiVersion: example.com/v1, kind: Flock, metadata: {name: geese}}
        ---
        {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: geese},
         spec: {targetRef: {apiVersion: example.com/v1, kind: Flock, name: geese}}}
        """);
    api.kubectl("create", "deployment", "web", "--image=web", "--replicas=2");
  }

  private static Run run(String line) {
    return Run.line(
        Map.of("KUBECONFIG", api.kubeconfig().toString()),
        "--plugin-dir " + jar + " " + line + " -o json");
  }

  @Test
  void itsKindIsAmongAllReplicas() {
    assertThat(run("replicas").column("workloads", "replicas")).containsExactly("2", "7");
  }

  @Test
  void vpaStillCannotScaleThatKindAndItsRuleJoinsTheAudit() {
    assertThat(run("vpa audit --fail-on never").column("findings", "code"))
        .contains("TargetNotScalable", "NoTeam");
  }

  @Test
  void itsWasteIsCountedOnceAndOnlyIfItExists() {
    Run waste = run("storage waste");
    assertThat(waste.column("waste", "code")).containsExactly("Flocks");
    assertThat(waste.column("waste", "objects")).containsExactly("1");
  }

  @Test
  void aDeniedCustomKindIsSkippedAndADeniedBuiltInOneIsNot() {
    api.kubectl(
        "create",
        "role",
        "jo",
        "--verb=list",
        "--resource=verticalpodautoscalers,limitranges,hpa,pdb");
    api.kubectl("create", "rolebinding", "jo", "--role=jo", "--group=team");
    run("vpa audit --as jo --as-group team --as-group system:authenticated")
        .assertFailed(3, "cannot list pods");
    api.kubectl("create", "role", "pods", "--verb=list", "--resource=pods");
    api.kubectl("create", "rolebinding", "pods", "--role=pods", "--user=jo");
    await()
        .untilAsserted(
            () -> {
              assertThat(run("vpa audit --as jo --as-group team").status()).isEqualTo(3);
              JsonNode audit = run("vpa audit --as jo --as-group team --fail-on never").json();
              assertThat(audit.get("complete").asBoolean()).isFalse();
              assertThat(audit.get("checked").asInt()).isEqualTo(1);
              assertThat(audit.get("skipped").toString())
                  .contains("katalystverticalpodautoscalers", "flocks");
            });
  }

  @Test
  void overALiveClusterAFileWithoutANamespaceGoesWhereKubectlPutsIt(@TempDir Path folder)
      throws IOException {
    Path kubeconfig = Files.copy(api.kubeconfig(), folder.resolve("kubeconfig"));
    Files.writeString(
        kubeconfig,
        Files.readString(kubeconfig)
            .replaceFirst("(?<!-)context: \\{", "$0namespace: kube-public, "));
    Path manifest =
        Files.writeString(
            folder.resolve("new.yaml"),
            "{apiVersion: v1, kind: ReplicationController, metadata: {name: new}}");
    String line = "replicas rc/new --live -f " + manifest + " --kubeconfig " + kubeconfig;
    assertThat(run(line).column("workloads", "namespace")).containsExactly("kube-public");
    assertThat(run(line + " -n default").column("workloads", "namespace"))
        .containsExactly("default");
  }

  @Test
  void filesLieOverTheLiveCluster(@TempDir Path folder) throws IOException {
    Path chart =
        Files.writeString(
            folder.resolve("chart.yaml"),
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 9}}");
    assertThat(run("replicas --live -f " + chart).column("workloads", "replicas"))
        .containsExactly("9", "7");
  }
}
