package dev.plimsoll.k8s.vpa.internal.manifest;

import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.Set;

/** Finds the manifests that were meant as VPAs, but whose kind or group no server has. */
public final class MisspeltKinds {
  private static final ResourceKind VPA = AutoscalerOf.VPA;
  private static final Set<String> OTHERS_IN_GROUP =
      Set.of("VerticalPodAutoscalerCheckpoint", "MultidimPodAutoscaler");

  private MisspeltKinds() {}

  public static void find(Listers listers, LabelSelector selector, Findings findings) {
    List<ResourceKind> kinds =
        listers.types().stream()
            .map(type -> type.kind().anyVersion())
            .filter(MisspeltKinds::isMisspelt)
            .distinct()
            .toList();
    for (ResourceKind kind : kinds) {
      Resolution<List<KubeObject>> read =
          Code.SCHEMA_UNKNOWN.ifUnreadable(
              "whether " + kind + " is a misspelling",
              () -> listers.lister(kind, Projection.NONE).all());
      for (KubeObject object : read.answer().orElse(List.of())) {
        if (object.origin().isPresent()
            && object.ref().uid().isEmpty()
            && selector.matches(object.labels())) {
          Problem problem =
              new Problem(
                  "there is no kind " + kind.kind() + " in " + object.ref().apiVersion(),
                  "Write apiVersion: " + VPA.group() + "/v1 and kind: " + VPA.kind() + ".");
          findings.add(object, List.of(problem.in(object.ref())));
        }
      }
    }
  }

  /** A vendor may have a kind of the same name, but only in a group of its own domain. */
  private static boolean isMisspelt(ResourceKind kind) {
    if (kind.group().equals(VPA.group())) {
      return !kind.equals(VPA) && !OTHERS_IN_GROUP.contains(kind.kind());
    }
    return kind.kind().equalsIgnoreCase(VPA.kind())
        && (!kind.group().contains(".") || kind.group().contains(".k8"));
  }
}
