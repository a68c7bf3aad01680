package dev.plimsoll.benchmarks.objects;

import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;

/** Has each VPA's selector ready, and stops at the first match without a look at any owner. */
final class LinearScan {
  private record Candidate(ObjectRef vpa, Map<String, String> selector) {}

  private final List<Candidate> candidates;

  LinearScan(Listers listers) {
    candidates =
        listers.lister(AutoscalerOf.VPA, Projection.NONE).all().stream()
            .map(vpa -> new Candidate(vpa.ref(), Map.of("app", vpa.name())))
            .toList();
  }

  ObjectRef vpaOf(Map<String, String> podLabels) {
    Set<Map.Entry<String, String>> labels = new HashMap<>(podLabels).entrySet();
    for (Candidate candidate : candidates) {
      if (labels.containsAll(candidate.selector.entrySet())) {
        return candidate.vpa;
      }
    }
    throw new NoSuchElementException(podLabels.toString());
  }
}
