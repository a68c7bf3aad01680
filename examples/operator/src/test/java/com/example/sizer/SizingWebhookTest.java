package com.example.sizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.testkit.FakeCluster;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionRequest;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponse;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The operator's own code, with no server. */
class SizingWebhookTest {
  private static AdmissionResponse admit(Object object) {
    AdmissionRequest request = new AdmissionRequest();
    request.setNamespace("default");
    request.setObject(object);

    FakeCluster cluster = new FakeCluster();
    cluster.apply(Shop.WORKLOADS.formatted(""));
    cluster.apply(Shop.VPA);
    try (Plimsoll plimsoll = Plimsoll.builder().discoverPlugins().plugin(cluster).start()) {
      return new SizingWebhook(plimsoll).admit(request);
    }
  }

  @Test
  void aPodOfTheWorkloadIsPatched() {
    String patch = new String(Base64.getDecoder().decode(admit(Shop.pod("")).getPatch()), UTF_8);

    assertThat(patch).contains("\"requests\":{\"cpu\":\"300m\",\"memory\":\"384Mi\"}");
  }

  @Test
  void whatIsNoPodIsLetThroughWithAWarning() {
    AdmissionResponse response = admit(Map.of("kind", "Pod"));

    assertThat(response.getAllowed()).isTrue();
    assertThat(response.getPatch()).isNull();
    assertThat(response.getWarnings()).containsExactly("a given object: apiVersion is missing");
  }
}
