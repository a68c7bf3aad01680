package dev.plimsoll.api.k8s.vpa;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The problems with a cluster's VPAs. */
public interface Audit {
  /** Returns how many VPAs were checked. */
  int checked();

  /** Returns what could not be checked, and why. */
  List<Reason> skipped();

  /** Returns the problems, errors first. */
  List<Finding> findings();

  /** Returns an audit whose findings are sorted: errors first, and then by namespace and name. */
  static Audit of(int checked, List<Reason> skipped, List<Finding> findings) {
    record Plain(int checked, List<Reason> skipped, List<Finding> findings) implements Audit {}
    Comparator<Finding> order =
        comparing((Finding finding) -> !finding.isError())
            .thenComparing(finding -> finding.object().namespace())
            .thenComparing(finding -> finding.object().name());
    return new Plain(checked, List.copyOf(skipped), findings.stream().sorted(order).toList());
  }

  /** One problem. */
  interface Finding {
    /** Returns what is wrong, and how to mend it. */
    Reason reason();

    /** Returns whether it is an error; if not, it is a warning. */
    boolean isError();

    /** Returns the object to mend. */
    ObjectRef object();

    /** Returns where that is written, if it came from a file. */
    Optional<Origin> origin();

    /** Returns an error in an object. */
    static Finding error(KubeObject object, Reason reason) {
      return of(reason, true, object.ref(), object.origin());
    }

    /** Returns a warning about an object. */
    static Finding warning(KubeObject object, Reason reason) {
      return of(reason, false, object.ref(), object.origin());
    }

    /** Returns a finding about an object that need not exist. */
    static Finding of(Reason reason, boolean isError, ObjectRef object, Optional<Origin> origin) {
      record Plain(Reason reason, boolean isError, ObjectRef object, Optional<Origin> origin)
          implements Finding {}
      return new Plain(
          requireNonNull(reason), isError, requireNonNull(object), requireNonNull(origin));
    }
  }
}
