package dev.plimsoll.k8s.vpa.internal.report;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Selection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.function.Predicate;

/** Which pods are meant by what a user asks to have explained. */
record Subjects(ReportContext context) {
  /** Takes {@code TYPE/NAME}, a pod's name, or nothing for every pod in scope. */
  List<ObjectRef> pods(String what) {
    if (what.isEmpty()) {
      lister(Kinds.POD).start();
    }
    try {
      lister(AutoscalerOf.VPA).all();
    } catch (PlimsollException e) {
      // With neither kind to look at, nothing can be explained.
      if (lister(Katalyst.VPA).all().isEmpty()) {
        throw e;
      }
    }
    Selection selection = context.selection();
    List<ObjectRef> pods =
        what.isEmpty()
            ? selection.all(Kinds.POD).stream().map(KubeObject::ref).toList()
            : podsOf(
                (what.contains("/") ? selection.named(what) : selection.named(Kinds.POD, what))
                    .ref());
    return pods;
  }

  private List<ObjectRef> podsOf(ObjectRef subject) {
    ResourceKind kind = subject.resourceKind().anyVersion();
    if (kind.equals(Kinds.POD)) {
      return List.of(subject);
    }
    return kind.equals(AutoscalerOf.VPA) || kind.equals(Katalyst.VPA)
        ? podsOfVpa(subject)
        : podsOfWorkload(subject);
  }

  /** A VPA that controls nothing is explained by the pods that it misses. */
  private List<ObjectRef> podsOfVpa(ObjectRef vpa) {
    Resolution<List<ObjectRef>> own = context.require(new PodsOfAutoscaler(vpa));
    List<ObjectRef> found =
        own.answer()
            .filter(pods -> !pods.isEmpty())
            .orElseGet(
                () ->
                    podsNear(
                        vpa,
                        pod ->
                            !context.resolve(new ExplanationOf(pod)).reasonsAbout(vpa).isEmpty()));
    if (found.isEmpty() && !own.reasons().isEmpty()) {
      Reason why = own.reasons().get(0);
      throw new PlimsollException(
          PlimsollException.Code.INVALID_INPUT,
          "it has no pods. " + why.code() + ": " + why.message() + ". " + why.fix());
    }
    return found;
  }

  /** A workload's pods are those that it owns, even if their labels have drifted. */
  private List<ObjectRef> podsOfWorkload(ObjectRef workload) {
    Predicate<ObjectRef> isIt =
        owner ->
            owner.name().equals(workload.name())
                && owner.resourceKind().anyVersion().equals(workload.resourceKind().anyVersion());
    List<ObjectRef> owned =
        podsNear(
            workload,
            pod ->
                context.resolve(new OwnersOf(pod)).answer().orElse(List.of()).stream()
                    .anyMatch(isIt));
    return owned.isEmpty()
        ? context.require(new PodsOf(workload)).answer().orElse(List.of())
        : owned;
  }

  private List<ObjectRef> podsNear(ObjectRef subject, Predicate<ObjectRef> test) {
    Lister pods = lister(Kinds.POD);
    return (subject.namespace().isEmpty() ? pods.all() : pods.inNamespace(subject.namespace()))
        .stream().map(KubeObject::ref).filter(test).toList();
  }

  private Lister lister(ResourceKind kind) {
    return context.listers().lister(kind, Projection.NONE);
  }
}
