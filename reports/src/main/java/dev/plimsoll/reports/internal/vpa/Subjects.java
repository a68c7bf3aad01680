package dev.plimsoll.reports.internal.vpa;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.stream.Stream;

/** Which pods are meant by what a user asks to have explained. */
public final class Subjects {
  private Subjects() {}

  /** Takes {@code TYPE/NAME}, a pod's name, or nothing for every pod in scope. */
  public static List<ObjectRef> pods(Cluster cluster, String what) {
    cluster.lister(Kinds.POD).start();
    try {
      cluster.lister(AutoscalerOf.VPA).all();
    } catch (PlimsollException e) {
      // With neither kind to look at, nothing can be explained.
      if (cluster.lister(Katalyst.VPA).all().isEmpty()) {
        throw e;
      }
    }
    List<ObjectRef> pods =
        what.isEmpty()
            ? cluster.inScope(Kinds.POD).stream().map(KubeObject::ref).toList()
            : podsOf(
                cluster, what.contains("/") ? cluster.find(what) : cluster.find(Kinds.POD, what));
    if (pods.isEmpty() && cluster.offline()) {
      throw new PlimsollException(
          INVALID_INPUT,
          "the files have no such pods to explain; `plimsoll vpa audit` checks manifests without"
              + " them");
    }
    return pods;
  }

  private static List<ObjectRef> podsOf(Cluster cluster, KubeObject subject) {
    ResourceKind kind = subject.ref().resourceKind().anyVersion();
    if (kind.equals(Kinds.POD)) {
      return List.of(subject.ref());
    }
    Plimsoll plimsoll = cluster.plimsoll();
    Lister pods = cluster.lister(Kinds.POD);
    Stream<ObjectRef> nearby =
        (subject.namespace().isEmpty() ? pods.all() : pods.inNamespace(subject.namespace()))
            .stream().map(KubeObject::ref);
    if (kind.equals(AutoscalerOf.VPA) || kind.equals(Katalyst.VPA)) {
      // A VPA that controls nothing is explained by the pods that it misses.
      Resolution<List<ObjectRef>> own =
          Cluster.requireLooked(plimsoll.resolve(new PodsOfAutoscaler(subject.ref())));
      List<ObjectRef> found =
          own.answer()
              .filter(refs -> !refs.isEmpty())
              .orElseGet(
                  () ->
                      nearby
                          .filter(
                              pod ->
                                  plimsoll.resolve(new ExplanationOf(pod)).reasons().stream()
                                      .anyMatch(
                                          reason ->
                                              reason.message().startsWith(subject.ref() + " ")))
                          .toList());
      if (found.isEmpty() && !own.reasons().isEmpty()) {
        Reason why = own.reasons().get(0);
        throw new PlimsollException(
            INVALID_INPUT,
            "it has no pods. " + why.code() + ": " + why.message() + ". " + why.fix());
      }
      return found;
    }
    // A workload's pods are those that it owns, even if their labels have drifted.
    List<ObjectRef> owned =
        nearby
            .filter(
                pod ->
                    plimsoll.resolve(new OwnersOf(pod)).answer().orElse(List.of()).stream()
                        .anyMatch(
                            owner ->
                                owner.name().equals(subject.name())
                                    && owner.resourceKind().anyVersion().equals(kind)))
            .toList();
    return !owned.isEmpty()
        ? owned
        : Cluster.requireLooked(plimsoll.resolve(new PodsOf(subject.ref())))
            .answer()
            .orElse(List.of());
  }
}
