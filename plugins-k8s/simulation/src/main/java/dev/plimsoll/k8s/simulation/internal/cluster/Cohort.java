package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.k8s.model.Pod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pods of one run that no selector tells apart and that have the same constraints, as the
 * replicas of a workload do. They are known by sharing one {@link Constraints}, which is read for
 * one namespace and one set of labels.
 */
final class Cohort {
  final Pod model;

  /** Those that have had a node. One that has left it is not struck off. */
  final List<Resident> members = new ArrayList<>();

  /** The counts whose selectors match them. */
  final List<Census.Tally> countedIn = new ArrayList<>(2);

  /** A count for each of their anti-affinity terms, once one of them has had a node. */
  @Nullable List<Census.Tally> repelsIn;

  @Nullable Object derived;
  int derivedAt;

  Cohort(Pod model) {
    this.model = model;
  }

  @SuppressWarnings("ReferenceEquality") // Equal constraints may be another cohort's.
  boolean has(Pod pod) {
    return pod.constraints() == model.constraints();
  }

  void enlist(Resident pod) {
    if (!equals(pod.cohort)) {
      if (pod.cohort != null) {
        pod.cohort.members.remove(pod);
      }
      pod.cohort = this;
      members.add(pod);
    }
  }
}
