package dev.plimsoll.k8s.vpa.internal;

import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What one of the audit's rules finds, and what it has to skip. Not thread-safe. */
public final class Findings {
  public static final Reason NO_PODS =
      Code.NO_PODS.because(
          "some VPAs have no pods in the files, so their QoS classes, resizes and evictions were"
              + " not checked",
          "Audit the live cluster too.");

  private final Set<Audit.Finding> found = new LinkedHashSet<>();
  private final Set<Reason> skipped = new LinkedHashSet<>();

  /**
   * Reports reasons on an object, where an audit cares for their code. That some object is
   * malformed is left out, since that is reported on the object itself and not on all that come
   * across it.
   */
  public void add(KubeObject object, Collection<Reason> reasons) {
    for (Reason reason : reasons) {
      if (!Code.MALFORMED.is(reason)) {
        add(object.ref(), object.origin(), reason);
      }
    }
  }

  public void add(ObjectRef object, Optional<Origin> origin, Reason reason) {
    if (reason.isFailure()) {
      throw reason.toFailure();
    }
    Code.Severity severity = Code.severityOf(reason);
    switch (severity) {
      case ERROR, WARNING ->
          found.add(Audit.Finding.of(reason, severity == Code.Severity.ERROR, object, origin));
      case SKIPPED -> skipped.add(reason);
      case NONE -> {}
    }
  }

  public void addMalformed(KubeObject object, String problem) {
    add(object.ref(), object.origin(), Reason.malformed(object, problem));
  }

  /** Reports an object as malformed if the resolution says that of it. */
  public void addIfMalformed(KubeObject object, Resolution<?> resolution) {
    for (Reason reason : resolution.reasonsAbout(object.ref())) {
      if (Code.MALFORMED.is(reason)) {
        add(object.ref(), object.origin(), reason);
      }
    }
  }

  /** Reads something of an object, and reports the object if it is malformed. */
  public <T> Optional<T> check(KubeObject object, Supplier<T> read) {
    object.defect().ifPresent(defect -> addMalformed(object, defect));
    Resolution<T> result = Lenient.read(object, same -> read.get());
    addIfMalformed(object, result);
    return result.answer();
  }

  /** Returns the findings, with the skipped checks as the reasons beside them. */
  public Resolution<List<Audit.Finding>> toResolution() {
    return Resolution.of(List.copyOf(found)).withReasons(List.copyOf(skipped));
  }
}
