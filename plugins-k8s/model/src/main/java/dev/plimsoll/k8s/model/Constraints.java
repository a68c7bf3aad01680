package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * What a pod's spec says of where and when it may run.
 *
 * @param spec the members of the spec that the rest was read from
 * @param priority nothing if it names a priority class, whose value admission has yet to fill in
 * @param preferredNodes the weight of each preferred node affinity
 * @param preferredPods the weight of each preferred pod affinity; negative for an anti-affinity
 */
public record Constraints(
    Map<String, Object> spec,
    OptionalLong priority,
    Tolerations tolerations,
    NodeSelector nodeSelector,
    NodeSelector nodeAffinity,
    List<AffinityTerm> affinity,
    List<AffinityTerm> antiAffinity,
    List<SpreadConstraint> spread,
    Map<NodeSelector, Long> preferredNodes,
    Map<AffinityTerm, Long> preferredPods) {
  public static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  public static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  private static final List<String> MEMBERS =
      List.of(
          "activeDeadlineSeconds",
          "affinity",
          "hostNetwork",
          "hostUsers",
          "nodeSelector",
          "preemptionPolicy",
          "priority",
          "priorityClassName",
          "resourceClaims",
          "runtimeClassName",
          "schedulerName",
          "schedulingGates",
          "schedulingGroup",
          "tolerations",
          "topologySpreadConstraints",
          "workloadRef");

  /** A container with this action needs a node that declares the feature. */
  private static final String RESTARTS_ALL = "RestartAllContainers";

  static final Projection FIELDS =
      Projection.of(MEMBERS.stream().map(member -> "spec." + member).toArray(String[]::new))
          .and(
              Projection.of(
                  "spec.containers.restartPolicyRules", "spec.initContainers.restartPolicyRules"));

  static Map<String, Object> membersOf(Value spec) {
    Map<String, Object> members = new HashMap<>();
    for (String member : MEMBERS) {
      spec.get(member).json().ifPresent(json -> members.put(member, json));
    }
    for (String list : List.of("containers", "initContainers")) {
      for (Value container : spec.get(list).elements()) {
        for (Value rule : container.get("restartPolicyRules").elements()) {
          if (rule.get("action").text().equals(RESTARTS_ALL)) {
            members.put(RESTARTS_ALL, true);
          }
        }
      }
    }
    return members;
  }

  static Constraints of(Map<String, Object> members, String namespace, Map<String, String> labels) {
    Value spec = Value.of(Map.of("spec", members)).get("spec");
    Value affinity = spec.get("affinity");
    Function<String, List<AffinityTerm>> required =
        kind ->
            affinity.get(kind).get(REQUIRED).elements().stream()
                .map(term -> AffinityTerm.of(term, namespace, labels))
                .toList();
    Map<NodeSelector, Long> nodes = new HashMap<>();
    for (Value term : affinity.get("nodeAffinity").get(PREFERRED).elements()) {
      nodes.merge(NodeSelector.ofTerms(List.of(term.get("preference"))), weightOf(term), Long::sum);
    }
    Map<AffinityTerm, Long> pods = new HashMap<>();
    for (String kind : List.of("podAffinity", "podAntiAffinity")) {
      for (Value term : affinity.get(kind).get(PREFERRED).elements()) {
        long weight = kind.equals("podAffinity") ? weightOf(term) : -weightOf(term);
        pods.merge(
            AffinityTerm.of(term.get("podAffinityTerm"), namespace, labels), weight, Long::sum);
      }
    }
    OptionalLong priority = spec.get("priority").integer();
    List.of("schedulerName", "preemptionPolicy", "runtimeClassName")
        .forEach(name -> spec.get(name).text());
    spec.get("schedulingGates").elements().forEach(gate -> gate.get("name").text());
    return new Constraints(
        members,
        spec.get("priorityClassName").text().isEmpty()
            ? OptionalLong.of(priority.orElse(0))
            : priority,
        Tolerations.of(spec.get("tolerations")),
        NodeSelector.ofLabels(spec.get("nodeSelector")),
        NodeSelector.of(affinity.get("nodeAffinity").get(REQUIRED)),
        required.apply("podAffinity"),
        required.apply("podAntiAffinity"),
        spec.get("topologySpreadConstraints").elements().stream()
            .map(one -> SpreadConstraint.of(one, namespace, labels))
            .toList(),
        Map.copyOf(nodes),
        Map.copyOf(pods));
  }

  private static long weightOf(Value term) {
    return term.get("weight").integer().orElse(0);
  }

  /** Returns a member of the spec, which {@link #of} has found to be well formed. */
  public Value get(String member) {
    return Value.of(spec.get(member));
  }

  public List<String> gates() {
    return get("schedulingGates").elements().stream().map(gate -> gate.get("name").text()).toList();
  }

  public String scheduler() {
    String name = get("schedulerName").text();
    return name.isEmpty() ? "default-scheduler" : name;
  }

  public boolean mayPreempt() {
    return !get("preemptionPolicy").text().equals("Never");
  }

  /** Returns whether its selector and its required affinity both let it onto a node. */
  public boolean selects(NodeState node) {
    return nodeSelector.admits(node) && nodeAffinity.admits(node);
  }

  public boolean claimsDevices() {
    return spec.get("resourceClaims") instanceof List<?> claims && !claims.isEmpty();
  }

  /**
   * Returns what it uses that the scheduler has heeded only since 1.35, and that is not modelled.
   */
  public Optional<String> newerFeature() {
    if (spec.containsKey("schedulingGroup") || spec.containsKey("workloadRef")) {
      return Optional.of("is scheduled as one of a group");
    }
    boolean needsDeclared =
        spec.containsKey(RESTARTS_ALL)
            || (Objects.equals(spec.get("hostUsers"), false)
                && Objects.equals(spec.get("hostNetwork"), true));
    return Optional.of("needs a feature that a node must declare").filter(any -> needsDeclared);
  }
}
