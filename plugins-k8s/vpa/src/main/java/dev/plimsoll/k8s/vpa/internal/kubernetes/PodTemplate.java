package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.LimitRanges;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A built-in workload's pod template.
 *
 * @param spec missing if the workload is of a custom kind
 */
record PodTemplate(Value spec) {
  private static final List<String> PATHS =
      List.of("spec.template.spec", "spec.jobTemplate.spec.template.spec");

  static final Projection FIELDS =
      Projection.of(
          PATHS.stream()
              .flatMap(path -> NewPod.SPEC_FIELDS.stream().map(field -> path + "." + field))
              .toArray(String[]::new));

  static PodTemplate of(KubeObject workload) {
    if (!Controllers.isWellKnown(workload)) {
      return new PodTemplate(Value.of(null));
    }
    return new PodTemplate(
        workload.field(PATHS.get(workload.ref().kind().equals("CronJob") ? 1 : 0)));
  }

  /**
   * Returns a pod of it as VPA's admission controller gets it. By then the API server has filled in
   * missing requests from limits, then the pod's own requests, and then the LimitRanges' defaults.
   */
  PodShape shape(LimitRanges ranges) {
    Requirements own = PodShape.requirements(spec.get("resources"));
    PodShape written = new PodShape(containers("containers"), containers("initContainers"), own);
    Map<String, Quantity> requests = new HashMap<>(own.limits());
    if (!own.limits().isEmpty()) {
      Map<String, Quantity> ofContainers = new HashMap<>(written.total(Requirements::requests));
      ofContainers.keySet().retainAll(ResourceLists.COMPUTE);
      requests.putAll(ofContainers);
    }
    requests.putAll(own.requests());
    return NewPod.started(
        ranges.withDefaults(
            new PodShape(
                written.containers(),
                written.initContainers(),
                new Requirements(requests, own.limits()))));
  }

  private List<PodShape.Container> containers(String list) {
    List<PodShape.Container> containers = new ArrayList<>();
    for (Value container : spec.get(list).elements()) {
      Requirements written = PodShape.requirements(container.get("resources"));
      Requirements filled = new Requirements(written.limits(), Map.of()).overlaidWith(written);
      containers.add(
          new PodShape.Container(
              container.get("name").scalar().orElse(""),
              filled,
              filled,
              list.equals("initContainers")
                  && container.get("restartPolicy").text().equals("Always")));
    }
    return containers;
  }
}
