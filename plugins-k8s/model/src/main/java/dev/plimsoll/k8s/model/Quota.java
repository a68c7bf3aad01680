package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static java.util.stream.Collectors.toMap;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.QosClass;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A ResourceQuota, as far as it concerns the CPU and memory of pods.
 *
 * @param used what its controller last counted; empty in a manifest
 */
record Quota(
    KubeObject object, Map<String, Quantity> hard, Map<String, Quantity> used, List<Scope> scopes) {
  static final ResourceKind KIND = ResourceKind.of("", "ResourceQuota");
  static final Projection FIELDS = Projection.of("spec", "status.used");

  /** One condition that a pod has to meet to count against the quota. */
  record Scope(String name, String operator, List<String> values) {
    /** A scope that is not modelled covers no pod, so that it raises no false alarm. */
    boolean covers(Charge pod) {
      return switch (name) {
        case "BestEffort" -> pod.bestEffort;
        case "NotBestEffort" -> !pod.bestEffort;
        case "Terminating" -> pod.hasDeadline;
        case "NotTerminating" -> !pod.hasDeadline;
        case "PriorityClass" ->
            switch (operator) {
              case "In" -> values.contains(pod.priorityClass);
              case "NotIn" -> !values.contains(pod.priorityClass);
              case "DoesNotExist" -> pod.priorityClass.isEmpty();
              default -> !pod.priorityClass.isEmpty();
            };
        default -> false;
      };
    }
  }

  /** What one pod counts for, and what decides which quotas it counts against. */
  record Charge(
      Requirements amounts, boolean bestEffort, boolean hasDeadline, String priorityClass) {
    static Charge of(Value spec, PodShape pod) {
      Requirements own =
          new Requirements(pod.total(Requirements::requests), pod.total(Requirements::limits))
              .overlaidWith(pod.podLevel());
      Map<String, Quantity> overhead = ResourceLists.readStored(spec.get("overhead"));
      Map<String, Quantity> limits = ResourceLists.sum(own.limits(), overhead);
      limits.keySet().retainAll(own.limits().keySet());
      return new Charge(
          new Requirements(ResourceLists.sum(own.requests(), overhead), limits),
          pod.qos() == QosClass.BEST_EFFORT,
          spec.get("activeDeadlineSeconds").isPresent(),
          spec.get("priorityClassName").text());
    }

    static Charge of(KubeObject pod) {
      return of(pod.field("spec"), PodShape.of(pod));
    }
  }

  /** Some pods giving way to others: one of each, and more new ones for the missing replicas. */
  record Change(List<Charge> gone, List<NewPod> made, long moreLikeTheFirst) {}

  static Quota of(KubeObject object) {
    List<Scope> scopes = new ArrayList<>();
    object
        .field("spec.scopes")
        .elements()
        .forEach(name -> scopes.add(new Scope(name.text(), "Exists", List.of())));
    for (Value term : object.field("spec.scopeSelector.matchExpressions").elements()) {
      scopes.add(
          new Scope(
              term.get("scopeName").text(),
              term.get("operator").text(),
              term.get("values").elements().stream().map(Value::text).toList()));
    }
    return new Quota(
        object,
        ResourceLists.readStored(object.field("spec.hard")),
        ResourceLists.readStored(object.field("status.used")),
        scopes);
  }

  /** Returns it with the usage that these pods add up to. */
  Quota recounted(List<Charge> pods) {
    return new Quota(
        object,
        hard,
        hard.keySet().stream().collect(toMap(key -> key, key -> total(pods, key))),
        scopes);
  }

  /** A change that does not add to a resource is admitted even if the quota is over already. */
  List<Reason> breaches(Change change) {
    List<Reason> reasons = new ArrayList<>();
    List<Charge> made = change.made.stream().map(NewPod::charge).toList();
    NewPod first = change.made.get(0);
    long count = made.size() + change.moreLikeTheFirst;
    hard.forEach(
        (key, most) -> {
          Quantity each = total(made.subList(0, 1), key);
          Quantity wanted =
              total(made, key)
                  .plus(
                      each.withAmount(
                          each.amount().multiply(BigDecimal.valueOf(change.moreLikeTheFirst))));
          Quantity freed = total(change.gone, key);
          Quantity after = amount(used, key).minus(freed).max(Quantity.ZERO).plus(wanted);
          if (first.sized().contains(resourceOf(key))
              && wanted.compareTo(freed) > 0
              && after.compareTo(most) > 0) {
            reasons.add(
                Code.QUOTA_EXCEEDED.because(
                    "%d new %s of %s would take %s to %s, above the %s that %s allows, so the API server refuses %s"
                        .formatted(
                            count,
                            count == 1 ? "pod" : "pods",
                            first.owner(),
                            key,
                            after,
                            most,
                            object.ref(),
                            count == 1 ? "it" : "one or more"),
                    "Raise the quota, or lower the VPA's minAllowed and maxAllowed."));
          }
        });
    return reasons;
  }

  private Quantity total(List<Charge> pods, String key) {
    Quantity total = Quantity.ZERO;
    for (Charge pod : pods) {
      if (scopes.stream().allMatch(scope -> scope.covers(pod))) {
        total =
            total.plus(
                amount(
                    key.startsWith("limits.") ? pod.amounts.limits() : pod.amounts.requests(),
                    resourceOf(key)));
      }
    }
    return total;
  }

  /** The key {@code cpu} means {@code requests.cpu}. */
  private static String resourceOf(String key) {
    return key.substring(key.indexOf('.') + 1);
  }
}
