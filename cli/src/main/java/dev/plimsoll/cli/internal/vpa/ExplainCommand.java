package dev.plimsoll.cli.internal.vpa;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.cli.internal.cluster.Cluster;
import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code plimsoll vpa explain}. */
@Command(
    name = "explain",
    description =
        "Shows which VPA controls a pod, what it would set, and why nothing is happening.")
final class ExplainCommand extends ClusterCommand {
  @Parameters(
      arity = "0..2",
      paramLabel = "[TYPE/NAME]",
      hideParamSyntax = true,
      description = "A pod, a workload or a VPA. Without one, every pod in scope.")
  private List<String> words = new ArrayList<>();

  @Override
  protected Plimsoll.Builder prepare(Plimsoll.Builder builder) {
    return builder.expect(ExplanationOf.class).expect(ReplicasOf.class).expect(PodsOf.class);
  }

  @Override
  protected int run(Cluster cluster) {
    cluster.lister(Kinds.POD).start();
    // Throws if VPAs cannot be listed, in which case nothing can be explained.
    cluster.lister(AutoscalerOf.VPA).all();
    List<ObjectRef> pods =
        words.isEmpty()
            ? cluster.inScope(Kinds.POD).stream().map(KubeObject::ref).toList()
            : podsOf(cluster, subject(cluster));
    if (pods.isEmpty() && cluster.offline()) {
      throw new PlimsollException(
          INVALID_INPUT,
          "the files have no such pods to explain; `plimsoll vpa audit` checks manifests without"
              + " them");
    }
    root().print(ExplainResult.of(cluster, pods));
    return 0;
  }

  private KubeObject subject(Cluster cluster) {
    String what = String.join("/", words);
    return what.contains("/") ? cluster.find(what) : cluster.find(Kinds.POD, what);
  }

  /**
   * A workload's pods are those that it owns, even if their labels have drifted; else those it
   * selects.
   */
  private static List<ObjectRef> podsOf(Cluster cluster, KubeObject subject) {
    ResourceKind kind = subject.ref().resourceKind().anyVersion();
    if (kind.equals(Kinds.POD)) {
      return List.of(subject.ref());
    }
    if (kind.equals(AutoscalerOf.VPA) || kind.equals(Katalyst.VPA)) {
      return Cluster.requireLooked(cluster.plimsoll().resolve(new PodsOfAutoscaler(subject.ref())))
          .answer()
          .orElse(List.of());
    }
    List<ObjectRef> owned =
        cluster.inScope(Kinds.POD).stream()
            .map(KubeObject::ref)
            .filter(
                pod -> subject.namespace().isEmpty() || pod.namespace().equals(subject.namespace()))
            .filter(
                pod ->
                    cluster
                        .plimsoll()
                        .resolve(new OwnersOf(pod))
                        .answer()
                        .orElse(List.of())
                        .stream()
                        .anyMatch(
                            owner ->
                                owner.name().equals(subject.name())
                                    && owner.resourceKind().anyVersion().equals(kind)))
            .toList();
    return !owned.isEmpty()
        ? owned
        : Cluster.requireLooked(cluster.plimsoll().resolve(new PodsOf(subject.ref())))
            .answer()
            .orElse(List.of());
  }
}
