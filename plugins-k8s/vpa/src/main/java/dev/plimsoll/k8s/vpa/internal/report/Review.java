package dev.plimsoll.k8s.vpa.internal.report;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.ReportContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decides which of an audit's findings a reviewer is shown, and where. */
record Review(ReportContext context) {
  /** Its value is the codes, separated by commas, that are not to be reported on that object. */
  private static final String IGNORE = "plimsoll.dev/ignore";

  private static final Projection FIELDS = Projection.annotations(IGNORE);
  private static final Projection VPA_FIELDS = FIELDS.and(Projection.of("spec.targetRef"));
  private static final List<ResourceKind> VPAS = List.of(AutoscalerOf.VPA, Katalyst.VPA);

  /**
   * Nearly every finding is on a VPA, so its fields are declared before the audit lists anything.
   */
  Review {
    VPAS.forEach(kind -> context.listers().lister(kind, VPA_FIELDS));
  }

  boolean isSilenced(Audit.Finding finding) {
    String codes = objectOf(finding).flatMap(object -> object.annotation(IGNORE)).orElse("");
    return Stream.of(codes.split("[,\\s]+")).anyMatch(finding.reason().code()::equalsIgnoreCase);
  }

  /** Returns the test of whether a finding is one that the cluster does not already have. */
  static Predicate<Audit.Finding> notAmong(Audit before) {
    Set<List<Object>> known = before.findings().stream().map(Review::identity).collect(toSet());
    return finding -> !known.contains(identity(finding));
  }

  private static List<Object> identity(Audit.Finding finding) {
    ObjectRef object = finding.object();
    return List.of(
        finding.reason().code(),
        object.resourceKind().anyVersion(),
        object.namespace(),
        object.name());
  }

  /**
   * A change to a workload can break a VPA that is only in the cluster. Then the workload is the
   * place.
   */
  Audit.Finding placed(Audit.Finding finding) {
    if (finding.origin().isPresent()
        || context.beneathOverlays().isEmpty()
        || !isVpa(finding.object())) {
      return finding;
    }
    return Audit.Finding.of(
        finding.reason(),
        finding.isError(),
        finding.object(),
        objectOf(finding).flatMap(this::targetOf).flatMap(KubeObject::origin));
  }

  private Optional<KubeObject> targetOf(KubeObject vpa) {
    return ifReadable(
        () -> {
          Value target = vpa.field("spec.targetRef");
          ResourceKind kind =
              ResourceKind.parse(
                  target.get("apiVersion").scalar().orElse("apps/v1"), target.get("kind").text());
          return context
              .listers()
              .lister(kind.anyVersion(), Projection.NONE)
              .get(vpa.namespace(), target.get("name").text());
        });
  }

  /**
   * A finding may be on a Lease that is missing, and looking for its annotation would list them
   * all.
   */
  private Optional<KubeObject> objectOf(Audit.Finding finding) {
    ObjectRef ref = finding.object();
    if (ref.uid().isEmpty() && finding.origin().isEmpty()) {
      return Optional.empty();
    }
    return ifReadable(
        () ->
            context
                .listers()
                .lister(ref.resourceKind().anyVersion(), isVpa(ref) ? VPA_FIELDS : FIELDS)
                .get(ref)
                .filter(Review::hasReadableAnnotation));
  }

  private static boolean hasReadableAnnotation(KubeObject object) {
    return object.field("metadata.annotations").get(IGNORE).json().orElse("") instanceof String;
  }

  /** The audit has already said so if an object is malformed or its type is denied. */
  private static Optional<KubeObject> ifReadable(Supplier<Optional<KubeObject>> read) {
    try {
      return read.get();
    } catch (MalformedException | PlimsollException e) {
      return Optional.empty();
    }
  }

  private static boolean isVpa(ObjectRef object) {
    return VPAS.contains(object.resourceKind().anyVersion());
  }
}
