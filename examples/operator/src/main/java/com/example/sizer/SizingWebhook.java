package com.example.sizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.plimsoll.api.k8s.vpa.PatchOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionRequest;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponse;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.Base64;

/** Gives each new pod the resources that its VPA proposes. It refuses none. */
final class SizingWebhook implements HttpHandler {
  private final KubernetesSerialization json = new KubernetesSerialization();
  private final Plimsoll plimsoll;

  SizingWebhook(Plimsoll plimsoll) {
    this.plimsoll = plimsoll;
  }

  AdmissionResponse admit(AdmissionRequest request) {
    GivenObject pod =
        KubernetesPlugin.objectOf(request.getObject()).inNamespace(request.getNamespace());
    Resolution<String> patch = plimsoll.given(pod).resolve(new PatchOf(pod.ref()));

    AdmissionResponse response = new AdmissionResponse();
    response.setUid(request.getUid());
    response.setAllowed(true);
    if (patch.answer().isPresent()) {
      response.setPatchType("JSONPatch");
      response.setPatch(Base64.getEncoder().encodeToString(patch.answer().get().getBytes(UTF_8)));
    }
    response.setWarnings(
        patch.reasons().stream()
            .filter(reason -> reason.isFailure() || reason.code().equals(Reason.MALFORMED))
            .map(Reason::message)
            .toList());
    return response;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      AdmissionReview asked = json.unmarshal(exchange.getRequestBody(), AdmissionReview.class);
      AdmissionReview answered = new AdmissionReview();
      answered.setResponse(admit(asked.getRequest()));
      byte[] body = json.asJson(answered).getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
