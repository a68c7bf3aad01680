package dev.plimsoll.k8s.vpa;

import static dev.plimsoll.fixtures.Hosts.codes;
import static dev.plimsoll.fixtures.Scenes.SIZED;
import static dev.plimsoll.fixtures.Scenes.limitRange;
import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.ref;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.web;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.PatchOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.testkit.FakeCluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** What a webhook and a controller ask. */
class GivenPodTest {
  private static final String POD =
      """
      {"apiVersion": "v1", "kind": "Pod",
       "metadata": {"generateName": "web-1-", "namespace": "default", "labels": {"app": "web"},
         "ownerReferences": [
           {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web-1", "controller": true}]},
       "spec": {"containers": [{"name": "side"}, {"name": "app", "resources": {%s}}]}}
      """;
  private static final String LIMITED = "\"limits\": {\"cpu\": \"1\"}";

  private final FakeCluster cluster = new FakeCluster();

  private Plimsoll start(String yaml) {
    cluster.apply(web(SIZED) + yaml);
    return Plimsoll.builder().discoverPlugins().plugin(cluster).set("watch.resync", "1h").start();
  }

  private static <A> Resolution<A> ask(
      Plimsoll plimsoll, Object pod, Function<ObjectRef, Question<A>> question) {
    GivenObject given = KubernetesPlugin.objectOf(pod);
    return plimsoll.given(given).resolve(question.apply(given.ref()));
  }

  private static String node(String cpu) {
    return object(
        "v1", "Node", "name: a", "status: {allocatable: {cpu: " + cpu + ", memory: 8Gi, pods: 9}}");
  }

  private static List<String> watched(Plimsoll plimsoll) {
    return plimsoll.listers().statuses().stream()
        .map(status -> status.name().replaceFirst("\\..*", ""))
        .toList();
  }

  @Test
  void eachFormOfAPodGetsThePatchAndOnlyTheTypesThatDecideAreWatched() {
    String json = POD.formatted(LIMITED + ", \"claims\": [{\"name\": \"gpu\"}]");
    try (Plimsoll plimsoll = start(vpa("v", "", "cpu: 300m"))) {
      for (Object pod :
          List.of(
              json,
              json.getBytes(UTF_8),
              JsonMapper.shared().readTree(json),
              JsonMapper.shared().readValue(json, Map.class),
              new KubernetesSerialization().unmarshal(json, Pod.class))) {
        assertThat(Hosts.json(ask(plimsoll, pod, PatchOf::new).answer().orElseThrow()).json())
            .isEqualTo(
                Hosts.json(
                        """
                        [{"op": "test", "path": "/spec/containers/1/name", "value": "app"},
                         {"op": "add", "path": "/spec/containers/1/resources", "value": {
                           "claims": [{"name": "gpu"}],
                           "limits": {"cpu": "300m"}, "requests": {"cpu": "300m"}}}]
                        """)
                    .json());
      }
      assertThat(watched(plimsoll))
          .containsExactly("Deployment", "LimitRange", "ReplicaSet", "VerticalPodAutoscaler");
    }
  }

  @Test
  void whichVpaControlsAPodWatchesOnlyTheVpasAndTheOwners() {
    try (Plimsoll plimsoll = start(vpa("v", "", "cpu: 300m"))) {
      assertThat(ask(plimsoll, POD.formatted(""), AutoscalerOf::new).answer().map(ObjectRef::name))
          .contains("v");
      assertThat(ask(plimsoll, POD.formatted(""), OwnersOf::new).answer().orElseThrow())
          .extracting(ObjectRef::name)
          .containsExactly("web-1", "web");
      assertThat(watched(plimsoll))
          .containsExactly(
              "Deployment", "KatalystVerticalPodAutoscaler", "ReplicaSet", "VerticalPodAutoscaler");
    }
  }

  @Test
  void thereIsNoPatchWithoutAVpaThatActsOrIfTheServerWouldRefuseIt() {
    String pod = POD.formatted(LIMITED);
    try (Plimsoll plimsoll = start("")) {
      assertNoAnswer(ask(plimsoll, pod, PatchOf::new), "NoAutoscaler");
      cluster.apply(vpa("v", "updatePolicy: {updateMode: 'Off'}", "cpu: 300m"));
      assertNoAnswer(ask(plimsoll, pod, PatchOf::new), "ModeOff");
      cluster.apply(
          vpa(
                  "v",
                  "resourcePolicy: {containerPolicies: [{containerName: app, minAllowed: {cpu:"
                      + " 3}}]}",
                  "cpu: 300m")
              + limitRange("type: Container, max: {cpu: 2}, default: {cpu: 1}"));
      assertNoAnswer(ask(plimsoll, pod, PatchOf::new), "LimitRangeViolated");
    }
  }

  private static void assertNoAnswer(Resolution<?> resolution, String code) {
    assertThat(resolution.answer()).isEmpty();
    assertThat(codes(resolution)).containsOnly(code);
  }

  @Test
  void whatIsNoPodIsMalformedAndIsNotQuoted() {
    try (Plimsoll plimsoll = start(vpa("v", "", "cpu: 300m"))) {
      for (Object bad :
          Arrays.asList(
              null,
              "",
              "[]",
              "{\"data\": hunter2}",
              "{\"spec\": [",
              "{} {}",
              7,
              new Pod(),
              POD.formatted("\"limits\": {\"cpu\": \"lots\"}"),
              POD.formatted("\"limits\": 3"),
              POD.formatted("").replace("{\"name\": \"side\"}", "1"))) {
        Resolution<String> patch = ask(plimsoll, bad, PatchOf::new);
        assertNoAnswer(patch, Reason.MALFORMED);
        assertThat(patch.toString()).doesNotContain("hunter2");
      }
    }
  }

  @Test
  void aGivenNodeDecidesTheFitForItsCallerAlone() {
    GivenObject pod = KubernetesPlugin.objectOf(POD.formatted(LIMITED));
    GivenObject large =
        KubernetesPlugin.objectOf(
            """
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "large"},
             "status": {"allocatable": {"cpu": "64", "memory": "8Gi", "pods": "9"}}}
            """);
    ExplanationOf question = new ExplanationOf(pod.ref());
    try (Plimsoll plimsoll = start(vpa("v", "", "cpu: 8") + node("4"))) {
      assertThat(codes(plimsoll.given(pod, large).resolve(question))).doesNotContain("FitsNoNode");
      assertThat(codes(plimsoll.given(pod).resolve(question))).contains("FitsNoNode");
      assertThat(codes(plimsoll.resolve(new ExplanationOf(ref(Kinds.POD, "a")))))
          .contains("FitsNoNode");
    }
  }

  @Test
  void aForecastPlacesAGivenPod() {
    GivenObject pod = KubernetesPlugin.objectOf(POD.formatted(LIMITED));
    try (Plimsoll plimsoll = start(node("4"))) {
      assertThat(
              plimsoll
                  .given(pod)
                  .resolve(new ForecastOf(Scenario.NONE))
                  .answer()
                  .orElseThrow()
                  .pods())
          .singleElement()
          .satisfies(
              placement -> {
                assertThat(placement.pod().name()).isEqualTo(pod.ref().name());
                assertThat(placement.node()).contains("a");
              });
    }
  }

  @Test
  void aWatchedExplanationFollowsTheNodesThatItsResolverWouldRemember()
      throws InterruptedException {
    BlockingQueue<Resolution<?>> heard = new LinkedBlockingQueue<>();
    try (Plimsoll plimsoll = start(vpa("v", "", "cpu: 8") + node("4"))) {
      plimsoll.watch(new ExplanationOf(ref(Kinds.POD, "a")), heard::add);
      assertThat(codes(heard.take())).contains("FitsNoNode");
      cluster.apply(node("64"));
      assertThat(codes(heard.take())).doesNotContain("FitsNoNode");
    }
  }
}
