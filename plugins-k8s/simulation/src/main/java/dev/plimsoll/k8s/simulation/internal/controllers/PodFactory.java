package dev.plimsoll.k8s.simulation.internal.controllers;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.plimsoll.k8s.model.Applied;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.simulation.internal.admission.AdmissionChain;
import dev.plimsoll.k8s.simulation.internal.admission.QuotaAccounts;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Drafts the pods of one run's controllers, and puts them through admission. */
public final class PodFactory {
  final Cluster cluster;
  final Picture picture;
  final Chance chance;

  private final Claims claims;
  private final QuotaAccounts quotas;
  private final AdmissionChain admission;
  private final Multiset<String> names = HashMultiset.create();
  private int refusals;

  public PodFactory(
      Cluster cluster, Claims claims, QuotaAccounts quotas, AdmissionChain admission) {
    this.cluster = cluster;
    this.claims = claims;
    this.quotas = quotas;
    this.admission = admission;
    picture = cluster.picture;
    chance = cluster.chance;
  }

  /** Returns a name that stands for the one that a controller would generate. */
  String nameFor(ObjectRef workload) {
    return workload.name() + "-new-" + names.add(workload.namespace() + "/" + workload.name(), 1);
  }

  /**
   * Drafts a pod from a workload's template. A webhook that has added containers to the workload's
   * present pods is taken to add them again.
   *
   * @param labels those that the controller adds
   */
  Draft fromTemplate(
      WorkloadSpec workload,
      ObjectRef owner,
      Map<String, String> labels,
      Optional<Resident> sibling) {
    Value template = workload.template();
    Map<String, String> all = new HashMap<>(template.at("metadata.labels").textMembers());
    all.putAll(labels);
    Pod pod = Pod.ofTemplate(owner.namespace(), Map.copyOf(all), template.get("spec"));
    Set<String> written =
        new HashSet<>(workload.applied().map(Applied::containers).orElse(List.of()));
    PodShape shape = pod.shape();
    shape.allContainers().forEach(container -> written.add(container.name()));
    PodShape present = sibling.map(other -> other.pod().shape().started()).orElse(shape);
    BinaryOperator<List<PodShape.Container>> withInjected =
        (own, theirs) ->
            Stream.concat(
                    own.stream(),
                    theirs.stream().filter(container -> !written.contains(container.name())))
                .toList();
    PodShape injected =
        new PodShape(
            withInjected.apply(shape.containers(), present.containers()),
            withInjected.apply(shape.initContainers(), present.initContainers()),
            shape.podLevel(),
            shape.overhead());
    return new Draft(
        "",
        Optional.of(owner),
        pod.withShape(injected),
        workload.nodeName(),
        template,
        workload.object().origin(),
        false);
  }

  /** Drafts a pod like another, which has what admission and the webhooks gave that one. */
  Draft copyOf(Draft pod, String name) {
    String node =
        pod.controller()
            .flatMap(owner -> WorkloadSpec.of(owner, picture))
            .map(WorkloadSpec::nodeName)
            .orElse("");
    return pod.with(pod.pod().withShape(pod.pod().shape().started())).named(name, node);
  }

  /** Creates a pod for a story, or notes there why it is refused. */
  public Optional<Resident> create(Draft draft, Story story) {
    Optional<Resident> pod = admission.create(draft, story);
    refusals += pod.isEmpty() ? 1 : 0;
    if (pod.isPresent()) {
      draft
          .pod()
          .volumes()
          .ephemeral()
          .forEach(
              (volume, spec) ->
                  createClaim(draft, draft.name() + "-" + volume, Value.of(spec))
                      .ifPresent(story::note));
    }
    return pod;
  }

  /** Returns a number that grows whenever a pod is refused. */
  int refusals() {
    return refusals;
  }

  /** Makes a claim for a pod unless it exists, and returns why that is refused. */
  Optional<Reason> createClaim(Draft pod, String name, Value spec) {
    String namespace = pod.pod().namespace();
    return claims.exists(namespace, name)
        ? Optional.empty()
        : quotas.createClaim(namespace, name, spec);
  }
}
