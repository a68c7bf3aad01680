package dev.plimsoll.core.internal.report;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The reasons why one result is not whole, and the sources that show them. Thread-safe. */
final class Gaps {
  private final Set<Reason> reasons = new LinkedHashSet<>();

  /** For each source, the reasons that are no more than its own failure. */
  private final Map<String, Set<Reason>> ownFailures = new HashMap<>();

  private boolean sealed;

  /** A cell or a view may ask while it is written, and a gap is then too late to be shown. */
  synchronized void add(Reason reason) {
    if (sealed && !reasons.contains(reason)) {
      throw reason.toFailure();
    }
    reasons.add(reason);
    reason
        .detail(SourceStatus.class)
        .ifPresent(
            source ->
                ownFailures.computeIfAbsent(source.name(), name -> new HashSet<>()).add(reason));
  }

  /** Returns the reasons, to which no other can be added from now on. */
  synchronized List<Reason> seal() {
    sealed = true;
    return List.copyOf(reasons);
  }

  /**
   * Returns the sources to show. One that has no picture is left out unless the result has a gap of
   * its sort, since otherwise the result did without it. The gaps that are more than a source's own
   * failure appear as one more source.
   */
  synchronized List<SourceStatus> sources(List<SourceStatus> all) {
    Set<Reason> unshown = new LinkedHashSet<>(reasons);
    List<SourceStatus> shown = new ArrayList<>();
    for (SourceStatus source : all) {
      SourceStatus.State state = source.state();
      if (state == SourceStatus.State.SYNCED || state == SourceStatus.State.STALE) {
        shown.add(source);
      } else if (reasons.stream().anyMatch(gap -> gap.isFailure() && stateOf(gap) == state)) {
        shown.add(source);
        unshown.removeAll(ownFailures.getOrDefault(source.name(), Set.of()));
      }
    }
    if (!unshown.isEmpty()) {
      Reason first = unshown.iterator().next();
      String more = unshown.size() > 1 ? " (and " + (unshown.size() - 1) + " more)" : "";
      shown.add(new SourceStatus("omissions", stateOf(first), first.message() + more));
    }
    return shown;
  }

  private static SourceStatus.State stateOf(Reason gap) {
    return gap.code().equals(Reason.DENIED)
        ? SourceStatus.State.DENIED
        : SourceStatus.State.UNAVAILABLE;
  }
}
