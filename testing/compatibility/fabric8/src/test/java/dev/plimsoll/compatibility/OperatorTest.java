package dev.plimsoll.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.RealServers;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.Version;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An operator that has a fabric8 client of its own, with the HTTP client that comes with it. */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class OperatorTest {
  private static final String TEXT = "café 🙂 ".repeat(5_000);

  /** The server's own watch of pods is the one that is left. */
  private static final String NO_WATCH_OF_PODS =
      "apiserver_longrunning_requests\\{[^}]*resource=\"pods\",scope=\"cluster\"[^}]*} 1\n";

  enum Way {
    CLIENT,
    CONFIG,
    KUBECONFIG
  }

  private static ApiServer api;

  @BeforeAll
  static void use(ApiServer server) {
    api = server;
  }

  private static KubernetesClient clientOf(Path kubeconfig) throws IOException {
    Config config = Config.fromKubeconfig(Files.readString(kubeconfig));
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  private static Plimsoll start(Way way, KubernetesClient client, Path kubeconfig) {
    Plimsoll.Builder builder = Plimsoll.builder().discoverPlugins();
    switch (way) {
      case CLIENT -> builder.plugin(KubernetesPlugin.withClient(client));
      case CONFIG -> builder.plugin(KubernetesPlugin.withConfig(client.getConfiguration()));
      case KUBECONFIG -> builder.set("kubernetes.kubeconfig", kubeconfig.toString());
    }
    return builder.start();
  }

  private static String createPod(KubernetesClient client, String name) {
    PodBuilder pod = new PodBuilder();
    pod.withNewMetadata().withName(name).addToAnnotations("text", TEXT).endMetadata();
    pod.withNewSpec().addNewContainer().withName("a").withImage("a").endContainer().endSpec();
    return client
        .pods()
        .inNamespace("default")
        .resource(pod.build())
        .create()
        .getMetadata()
        .getUid();
  }

  @Test
  void theOperatorKeepsItsOwnVersion() {
    assertThat(Version.clientVersion()).isEqualTo(System.getProperty("fabric8.version"));
  }

  @ParameterizedTest
  @EnumSource
  void listsAndFollowsAndLeavesTheClientOpen(Way way) throws IOException {
    String name = way.name().toLowerCase(Locale.ROOT);
    try (KubernetesClient client = clientOf(api.kubeconfig())) {
      String uid = createPod(client, name + "-listed");
      try (Plimsoll plimsoll = start(way, client, api.kubeconfig())) {
        Lister pods =
            plimsoll
                .listers()
                .lister(
                    Kinds.POD, Projection.annotations("text").and(Projection.of("spec.nodeName")));
        assertThat(pods.get("default", name + "-listed").orElseThrow().ref().uid()).isEqualTo(uid);

        createPod(client, name + "-watched");

        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> pods.get("default", name + "-watched").isPresent());
        assertThat(pods.all()).allMatch(pod -> pod.annotation("text").orElseThrow().equals(TEXT));
        assertThat(pods.status().state()).isEqualTo(SourceStatus.State.SYNCED);
      }
      assertThat(client.pods().inNamespace("default").withName(name + "-listed").get()).isNotNull();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(api.get("/metrics")).containsPattern(NO_WATCH_OF_PODS));
    }
  }

  @ParameterizedTest
  @EnumSource
  void wrongCredentialsAreDenied(Way way) throws IOException {
    Path kubeconfig = api.kubeconfig("wrong");
    try (KubernetesClient client = clientOf(kubeconfig);
        Plimsoll plimsoll = start(way, client, kubeconfig)) {
      assertThat(catchThrowableOfType(PlimsollException.class, plimsoll.listers()::types).code())
          .isEqualTo(PlimsollException.Code.DENIED);
    }
  }

  /** Plimsoll's own user may list nothing, so all that it has comes from the informers. */
  @Test
  void sharedInformersAreFollowedWithNoRequestUntilTheyStop() throws IOException {
    api.kubectl("create", "serviceaccount", "nobody");
    Path nobody = api.kubeconfig(api.kubectl("create", "token", "nobody").strip());
    try (KubernetesClient client = clientOf(api.kubeconfig());
        SharedIndexInformer<Pod> informer = client.pods().inAnyNamespace().runnableInformer(0);
        SharedIndexInformer<Secret> confined = client.secrets().inNamespace("default").inform();
        SharedIndexInformer<GenericKubernetesResource> generic =
            client.genericKubernetesResources("v1", "Namespace").inform();
        Plimsoll plimsoll =
            Plimsoll.builder()
                .plugin(
                    new KubernetesPlugin()
                        .sharing(informer, confined)
                        .sharing(ResourceKind.parse("v1", "Namespace"), generic))
                .set("kubernetes.kubeconfig", nobody.toString())
                .start()) {
      Listers listers = plimsoll.listers();
      Lister pods = listers.lister(Kinds.POD, Projection.annotations("text")).start();
      createPod(client, "shared-listed");
      awaitStatus(pods, "has not been started");
      informer.run();
      assertThat(pods.get("default", "shared-listed").orElseThrow().annotation("text"))
          .contains(TEXT);

      createPod(client, "shared-watched");
      client.pods().inNamespace("default").withName("shared-listed").delete();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(pods.all())
                      .extracting(KubeObject::name)
                      .contains("shared-watched")
                      .doesNotContain("shared-listed"));
      assertThat(listers.lister(Kinds.NAMESPACE, Projection.NONE).get("", "default")).isPresent();
      assertThatThrownBy(listers.lister(Kinds.NODE, Projection.NONE)::all)
          .hasMessageContaining("forbidden");
      assertThatThrownBy(listers.lister(ResourceKind.of("", "Secret"), Projection.NONE)::all)
          .hasMessageContaining("has only namespace default");
      assertThatThrownBy(() -> new KubernetesPlugin().sharing(generic))
          .hasMessageContaining("use sharing(kind, informer)");

      informer.stop();
      awaitStatus(pods, "has stopped");
      assertThat(pods.status().state()).isEqualTo(SourceStatus.State.STALE);
    }
  }

  private static void awaitStatus(Lister lister, String words) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(lister.status().message()).contains(words));
  }

  @Test
  void itsObjectsCanBeGivenAndPutInAFakeCluster() {
    ReplicaSet owner =
        new ReplicaSetBuilder().withNewMetadata().withName("web").endMetadata().build();
    PodBuilder draft = new PodBuilder();
    draft
        .withNewMetadata()
        .withGenerateName("web-")
        .addNewOwnerReference()
        .withApiVersion("apps/v1")
        .withKind("ReplicaSet")
        .withName("web")
        .endOwnerReference()
        .endMetadata();
    GivenObject pod = KubernetesPlugin.objectOf(draft.build()).inNamespace("default");
    FakeCluster cluster = new FakeCluster();
    cluster.add(owner);
    try (Plimsoll plimsoll = Plimsoll.builder().discoverPlugins().plugin(cluster).start()) {
      assertThat(plimsoll.given(pod).resolve(new OwnersOf(pod.ref())).answer().orElseThrow())
          .map(ObjectRef::toString)
          .containsExactly("ReplicaSet default/web");
    }
  }
}
