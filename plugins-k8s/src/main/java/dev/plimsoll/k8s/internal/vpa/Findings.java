package dev.plimsoll.k8s.internal.vpa;

import static java.util.Comparator.comparing;

import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gathers an audit. What many pods of one VPA have in common is one finding. */
public final class Findings {
  public static final Reason NO_PODS =
      Code.NO_PODS.because(
          "some VPAs have no pods in the files, so their recommendations, QoS classes, resizes and"
              + " evictions were not checked",
          "Audit the live cluster too.");

  private record Subject(ObjectRef object, String code) {}

  private record Finding(Reason reason, boolean isError, ObjectRef object, Optional<Origin> origin)
      implements Audit.Finding {}

  private record Report(int checked, List<Reason> skipped, List<Audit.Finding> findings)
      implements Audit {}

  private final Map<Subject, Set<Reason>> bySubject = new LinkedHashMap<>();
  private final Map<ObjectRef, Optional<Origin>> origins = new HashMap<>();
  private final Set<Reason> skipped = new LinkedHashSet<>();
  private int checked;

  public void countChecked() {
    checked++;
  }

  public void add(KubeObject object, Collection<Reason> reasons) {
    origins.put(object.ref(), object.origin());
    // Each malformed object is reported on itself, not on all that come across it.
    reasons.stream()
        .filter(
            reason ->
                !Code.MALFORMED.is(reason)
                    || Stream.of(" ", ":")
                        .anyMatch(end -> reason.message().startsWith(object.ref() + end)))
        .forEach(reason -> add(object.ref(), reason));
  }

  public void add(ObjectRef object, Reason reason) {
    Lenient.looked(Resolution.none(reason));
    switch (Code.severityOf(reason)) {
      case ERROR, WARNING ->
          bySubject
              .computeIfAbsent(new Subject(object, reason.code()), subject -> new LinkedHashSet<>())
              .add(reason);
      case SKIPPED -> skipped.add(reason);
      case NONE -> {}
    }
  }

  /** Reads something of an object, and reports the object if it is malformed. */
  public <T> Optional<T> check(KubeObject object, Supplier<T> read) {
    object.defect().ifPresent(defect -> add(object, List.of(Reason.malformed(object, defect))));
    Resolution<T> result = Lenient.read(object, same -> read.get());
    if (!result.reasons().isEmpty()) {
      add(object, result.reasons());
    }
    return result.answer();
  }

  public Audit finish() {
    List<Audit.Finding> findings = new ArrayList<>();
    bySubject.forEach(
        (subject, reasons) -> {
          Reason first = reasons.iterator().next();
          String more =
              reasons.size() > 1 ? " (and " + (reasons.size() - 1) + " more like it)" : "";
          findings.add(
              new Finding(
                  new Reason(first.code(), first.message() + more, first.fix()),
                  Code.severityOf(first) == Code.Severity.ERROR,
                  subject.object,
                  origins.getOrDefault(subject.object, Optional.empty())));
        });
    findings.sort(
        comparing((Audit.Finding finding) -> !finding.isError())
            .thenComparing(finding -> finding.object().namespace())
            .thenComparing(finding -> finding.object().name()));
    return new Report(checked, List.copyOf(skipped), List.copyOf(findings));
  }
}
