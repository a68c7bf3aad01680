package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static java.util.Comparator.comparing;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Does the part of VPA's admission controller for the pods that a scenario makes. It reads no pod.
 */
public final class SizingAtAdmission {
  private final ResolverContext context;
  private final Lister vpas;
  private final Lister limitRanges;
  private final Admission admission;

  public SizingAtAdmission(ResolverContext context) {
    this.context = context;
    vpas = context.listers().lister(AutoscalerOf.VPA, Vpa.FIELDS);
    limitRanges = context.listers().lister(LimitRanges.KIND, LimitRanges.FIELDS);
    admission = new Admission(context.listers(), Thresholds.of(context.settings()).namespace());
  }

  /** Takes whether every VPA counts, as when proposals are adopted, and not only those that act. */
  public SimulationRule rule(boolean all) {
    Supplier<Boolean> isDown =
        Suppliers.memoize(
            () ->
                !all
                    && admission
                        .problem(
                            context
                                .listers()
                                .coverage()
                                .moment()
                                .orElseGet(context.clock()::instant))
                        .filter(Code.ADMISSION_UNAVAILABLE::is)
                        .isPresent());
    Map<ObjectRef, Resolution<Optional<Sizer>>> sizers = new HashMap<>();
    return new SimulationRule() {
      @Override
      public Resolution<Map<String, Requirements>> admit(Candidate pod) {
        List<ObjectRef> owners = pod.owners();
        return owners.isEmpty()
            ? Resolution.of(Map.of())
            : sizers
                .computeIfAbsent(Iterables.getLast(owners), top -> sizerOf(top, all, isDown))
                .map(sizer -> sizer.map(one -> one.changes(pod)).orElse(Map.of()));
      }
    };
  }

  /** What sizes the pods of one workload. */
  private record Sizer(Vpa vpa, LimitRanges ranges) {
    Map<String, Requirements> changes(SimulationRule.Candidate pod) {
      return Proposal.of(vpa, shapeOf(pod), ranges).changes();
    }
  }

  private Resolution<Optional<Sizer>> sizerOf(
      ObjectRef top, boolean all, Supplier<Boolean> isDown) {
    try {
      return Resolution.of(
          vpas.by(Target.INDEX, Target.Key.of(top)).stream()
              .sorted(Target.SENIORITY)
              .flatMap(vpa -> Lenient.read(vpa, Vpa::of).answer().stream())
              .filter(vpa -> all || !vpa.isOff())
              .min(comparing(Vpa::isOff))
              .filter(vpa -> !isDown.get())
              .map(
                  vpa -> new Sizer(vpa, LimitRanges.of(limitRanges.inNamespace(top.namespace())))));
    } catch (PlimsollException e) {
      return Resolution.of(Optional.<Sizer>empty()).withReasons(List.of(Reason.of(e)));
    }
  }

  private static PodShape shapeOf(SimulationRule.Candidate pod) {
    List<PodShape.Container> containers = new ArrayList<>();
    pod.containers()
        .forEach(
            (name, resources) ->
                containers.add(new PodShape.Container(name, resources, resources, false)));
    return new PodShape(containers, List.of(), Requirements.NONE, Map.of());
  }
}
