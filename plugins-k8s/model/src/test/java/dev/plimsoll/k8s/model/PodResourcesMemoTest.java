package dev.plimsoll.k8s.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.testkit.FakeCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

class PodResourcesMemoTest {
  private static final String POD =
      """
      {"spec": {
        "containers": [{"name": "app", "resources": {"requests": {"cpu": "100m"}}}],
        "initContainers": [{"name": "side", "restartPolicy": "Always", "resources": {"requests": {"cpu": "20m"}}}],
        "resources": {"requests": {"memory": "1Gi"}}, "overhead": {"cpu": "3m"}},
       "status": {"resize": "Proposed", "conditions": [{"reason": "Deferred"}],
        "containerStatuses": [{"name": "app", "resources": {"limits": {"cpu": "4"}}, "allocatedResources": {"cpu": "50m"}}],
        "initContainerStatuses": [{"name": "side", "resources": {"limits": {"cpu": "6"}}, "allocatedResources": {"cpu": "7m"}}]}}
      """;

  @ParameterizedTest
  @CsvSource({
    "100m, 101m", "20m, 21m", "Always, Never", "1Gi, 2Gi", "3m, 4m", "Proposed, Infeasible",
    "Deferred, Infeasible", "\"4\", \"5\"", "50m, 500m", "\"6\", \"8\"", "7m, 70m", "app, other",
    "side, other"
  })
  void aPodThatDiffersInOneFieldIsNotGivenItsSiblingsFigures(String field, String changed) {
    FakeCluster cluster = new FakeCluster();
    cluster.put(Kinds.POD, "shop", "a", parse(POD));
    cluster.put(Kinds.POD, "shop", "b", parse(POD.replaceFirst(field, changed)));
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(cluster).start()) {
      List<KubeObject> pods = plimsoll.listers().lister(Kinds.POD, PodResources.FIELDS).all();
      PodResourcesMemo memo = new PodResourcesMemo();

      assertThat(pods.stream().map(memo::of))
          .doesNotHaveDuplicates()
          .isEqualTo(pods.stream().map(PodResources::of).toList());
    }
  }

  private static Map<String, ?> parse(String json) {
    return JsonMapper.shared().readValue(json, new TypeReference<Map<String, ?>>() {});
  }
}
