package com.example.sizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Child;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole operator, called by an API server of the test's own. */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class SizerTest {
  private static final String PASSWORD = "for-the-test";

  private static final String DEFINITION =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: verticalpodautoscalers.autoscaling.k8s.io
        annotations: {api-approved.kubernetes.io: unapproved}
      spec:
        group: autoscaling.k8s.io
        scope: Namespaced
        names: {plural: verticalpodautoscalers, kind: VerticalPodAutoscaler}
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """;

  private static final String REGISTRATION =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: sizer}
      webhooks:
        - name: sizer.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {url: "https://127.0.0.1:%d/pods", caBundle: "%s"}
          rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
      """;

  @TempDir Path folder;

  @Test
  void newPodsAreStoredAsTheirVpaProposesAndTheirNotesFollowIt(ApiServer api) throws Exception {
    api.apply(DEFINITION);
    api.kubectl("wait", "--for=condition=Established", "crd", "--all");
    api.apply(Shop.WORKLOADS.formatted("to-come"));
    api.apply(Shop.WORKLOADS.formatted(uidOf(api, "deployment/web")));
    api.apply(Shop.VPA);
    Pod draft = Shop.pod(uidOf(api, "replicaset/web-1"));
    KeyStore keys = newKeys();
    MeterRegistry registry = new SimpleMeterRegistry();
    Config config = Config.fromKubeconfig(Files.readString(api.kubeconfig()));

    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build();
        Sizer sizer =
            new Sizer(
                client,
                registry,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                tls(keys))) {
      api.apply(REGISTRATION.formatted(sizer.port(), bundle(keys)));
      // The API server takes a moment to hear of the webhook.
      eventually(
          () ->
              assertThat(spell(client.resource(draft).inNamespace("default").dryRun().create()))
                  .contains("300m"));

      PodResource sized = create(client, draft);
      assertThat(spell(sized.get())).isEqualTo("{cpu=300m, memory=384Mi} {cpu=600m}");
      eventually(() -> assertThat(notesOf(sized)).containsEntry(Sizer.NOTE, "web"));
      eventually(
          () ->
              assertThat(gauge(registry, "plimsoll_source_synced", "source", "Pod")).contains(1.0));
      eventually(
          () ->
              assertThat(gauge(registry, "plimsoll_report_complete", "report", "vpa audit"))
                  .contains(1.0));

      api.kubectl("delete", "verticalpodautoscaler", "web");
      eventually(() -> assertThat(notesOf(sized)).doesNotContainKey(Sizer.NOTE));
      assertThat(spell(create(client, draft).get())).isEqualTo("{cpu=100m} {cpu=200m}");
    }
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
  }

  private static String uidOf(ApiServer api, String object) {
    return api.kubectl("get", object, "-o", "jsonpath={.metadata.uid}").strip();
  }

  private static PodResource create(KubernetesClient client, Pod draft) {
    Pod made = client.pods().inNamespace("default").resource(draft).create();
    return client.pods().inNamespace("default").withName(made.getMetadata().getName());
  }

  private static Map<String, String> notesOf(PodResource pod) {
    return pod.get().getMetadata().getAnnotations();
  }

  private static String spell(Pod pod) {
    ResourceRequirements resources = pod.getSpec().getContainers().get(0).getResources();
    return new TreeMap<>(resources.getRequests()) + " " + new TreeMap<>(resources.getLimits());
  }

  private static Optional<Double> gauge(MeterRegistry registry, String name, String... tags) {
    return Optional.ofNullable(registry.find(name).tags(tags).gauge()).map(found -> found.value());
  }

  private KeyStore newKeys() throws Exception {
    Path file = folder.resolve("keys.p12");
    List<String> keytool =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool", "-genkeypair"));
    keytool.addAll(List.of("-alias", "sizer", "-keyalg", "EC", "-dname", "CN=sizer"));
    keytool.addAll(List.of("-ext", "san=ip:127.0.0.1", "-keystore", file.toString()));
    keytool.addAll(List.of("-storepass", PASSWORD));
    Child.run(keytool, "", Duration.ofMinutes(1));
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }

  private static SSLContext tls(KeyStore keys) throws Exception {
    KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    own.init(keys, PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(own.getKeyManagers(), null, null);
    return tls;
  }

  private static String bundle(KeyStore keys) throws Exception {
    String pem =
        "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
            .formatted(
                Base64.getMimeEncoder().encodeToString(keys.getCertificate("sizer").getEncoded()));
    return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
  }
}
