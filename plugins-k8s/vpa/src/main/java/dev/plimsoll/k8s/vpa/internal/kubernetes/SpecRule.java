package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.AuditRule;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks what a VPA says by itself: that it can be read, its bounds, its feature gates, and that it
 * has no rival.
 */
public record SpecRule(KubernetesVpa cluster) implements AuditRule {
  @Override
  public void check(KubeObject object, Findings findings) {
    Vpa vpa = findings.check(object, () -> Vpa.of(object)).orElse(null);
    if (vpa == null) {
      return;
    }
    List<LimitRanges.Item> ranges =
        vpa.isOff() ? List.of() : LimitRanges.of(cluster.rangesIn(object.namespace())).items();
    vpa.policies()
        .forEach((container, policy) -> checkBounds(vpa, container, policy, ranges, findings));
    if (vpa.recommendations().values().stream()
        .flatMap(entry -> entry.target().values().stream())
        .anyMatch(target -> target.signum() < 0)) {
      findings.add(
          object,
          List.of(
              Code.NEGATIVE_QUANTITY.because(
                  vpa.ref() + " has a negative target", "Correct the recommender.")));
    }
    findings.add(object, cluster.gates().off(vpa));
    findings.add(object, cluster.gates().unknown(vpa));
    if (vpa.admits()) {
      cluster
          .olderRival(vpa)
          .ifPresent(
              oldest -> findings.add(object, List.of(KubernetesVpa.superseded(vpa, oldest))));
    }
  }

  private static void checkBounds(
      Vpa vpa,
      String container,
      Vpa.Policy policy,
      List<LimitRanges.Item> ranges,
      Findings findings) {
    List<Reason> reasons = new ArrayList<>();
    for (String resource : ResourceLists.sum(policy.min(), policy.max()).keySet()) {
      Quantity min = amount(policy.min(), resource);
      Quantity max = amount(policy.max(), resource);
      String bounds = "the " + resource + " bounds of container " + container;
      if (min.signum() < 0 || max.signum() < 0) {
        reasons.add(
            Code.NEGATIVE_QUANTITY.because(
                bounds + " in " + vpa.ref() + " are negative",
                "Correct minAllowed and maxAllowed."));
      } else if (exceeds(min, max)) {
        findings.addMalformed(
            vpa.object(), bounds + " have minAllowed " + min + " above maxAllowed " + max);
      } else if (policy.controls(resource)) {
        for (LimitRanges.Item range : ranges) {
          if (liesOutside(range, resource, min, max)) {
            reasons.add(
                Code.LIMIT_RANGE_VIOLATED.because(
                    bounds
                        + " in "
                        + vpa.ref()
                        + " lie wholly outside "
                        + range.source()
                        + ", so its pods will be refused",
                    "Bring minAllowed and maxAllowed within the LimitRange."));
          }
        }
      }
    }
    findings.add(vpa.object(), reasons);
  }

  /** Other containers can make up a pod's minimum, but cannot take away from its maximum. */
  private static boolean liesOutside(
      LimitRanges.Item range, String resource, Quantity min, Quantity max) {
    return exceeds(min, amount(range.max(), resource))
        || (range.type().equals(LimitRanges.CONTAINER)
            && exceeds(amount(range.min(), resource), max));
  }

  private static boolean exceeds(Quantity floor, Quantity ceiling) {
    return ceiling.signum() != 0 && floor.compareTo(ceiling) > 0;
  }
}
