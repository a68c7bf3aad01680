package dev.plimsoll.k8s.model;

import static dev.plimsoll.k8s.model.ResourceLists.amount;

import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A ResourceQuota.
 *
 * @param used what its controller last counted; empty in a manifest
 */
public record Quota(
    KubeObject object, Map<String, Quantity> hard, Map<String, Quantity> used, List<Scope> scopes) {
  public static final ResourceKind KIND = ResourceKind.of("", "ResourceQuota");
  public static final Projection FIELDS = Projection.of("spec", "status.used");
  public static final String REQUESTS = "requests.";
  public static final String LIMITS = "limits.";

  private static final Quantity ONE = Quantity.parse("1");

  /** One condition that a pod has to meet to count against the quota. */
  public record Scope(String name, String operator, List<String> values) {
    /** Any other scope is about claims. */
    boolean covers(Charge pod) {
      return switch (name) {
        case "BestEffort" -> pod.bestEffort;
        case "NotBestEffort" -> !pod.bestEffort;
        case "Terminating" -> pod.hasDeadline;
        case "NotTerminating" -> !pod.hasDeadline;
        case "CrossNamespacePodAffinity" -> pod.crossesNamespaces;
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
  public record Charge(
      Requirements amounts,
      boolean bestEffort,
      boolean hasDeadline,
      String priorityClass,
      boolean crossesNamespaces) {
    /** Takes a pod's spec, of which it reads only the deadline and the priority class. */
    public static Charge of(Value spec, PodShape pod) {
      return of(spec, pod, false);
    }

    public static Charge of(Pod pod) {
      Constraints own = pod.constraints();
      boolean crosses =
          Stream.of(own.affinity(), own.antiAffinity(), own.preferredPods().keySet())
              .flatMap(Collection::stream)
              .anyMatch(
                  term ->
                      term.namespaceLabels().isPresent()
                          || !term.pods()
                              .namespaces()
                              .map(Set.of(pod.namespace())::containsAll)
                              .orElse(false));
      return of(Value.of(own.spec()), pod.shape(), crosses);
    }

    private static Charge of(Value spec, PodShape pod, boolean crossesNamespaces) {
      return new Charge(
          new Requirements(pod.requests(), pod.limits()),
          pod.qos() == QosClass.BEST_EFFORT,
          spec.get("activeDeadlineSeconds").isPresent(),
          spec.get("priorityClassName").text(),
          crossesNamespaces);
    }
  }

  public static Quota of(KubeObject object) {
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

  public boolean covers(Charge pod) {
    return scopes.stream().allMatch(scope -> scope.covers(pod));
  }

  /** Returns what a pod adds under one of its keys. */
  public Quantity cost(Charge pod, String key) {
    if (!covers(pod)) {
      return Quantity.ZERO;
    }
    return key.equals("pods") || key.equals("count/pods")
        ? ONE
        : amount(
            key.startsWith(LIMITS) ? pod.amounts.limits() : pod.amounts.requests(),
            resourceOf(key));
  }

  public Quantity total(List<Charge> pods, String key) {
    return pods.stream().map(pod -> cost(pod, key)).reduce(Quantity.ZERO, Quantity::plus);
  }

  /** Returns it with the usage that these pods add up to. */
  public Quota recounted(List<Charge> pods) {
    return new Quota(object, hard, Maps.toMap(hard.keySet(), key -> total(pods, key)), scopes);
  }

  /** The key {@code cpu} means {@code requests.cpu}. */
  public static String resourceOf(String key) {
    return key.startsWith(REQUESTS) || key.startsWith(LIMITS)
        ? key.substring(key.indexOf('.') + 1)
        : key;
  }
}
