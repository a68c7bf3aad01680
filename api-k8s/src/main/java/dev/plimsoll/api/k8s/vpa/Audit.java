package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.resolver.Reason;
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
  }
}
