package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.List;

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

  /** Returns a pod of it as VPA's admission controller gets it, after the LimitRanges' defaults. */
  PodShape shape(LimitRanges ranges) {
    return ranges.withDefaults(PodShape.ofTemplate(spec)).started();
  }
}
