package dev.plimsoll.k8s.simulation.internal.controllers;

import static java.util.Comparator.comparing;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Pods that are alike and of which some number is wanted, as a ReplicaSet's are. It also stands for
 * every controller whose rules are not known, and which is taken to replace the pods that it loses.
 */
final class ReplicaGroup implements Controller {
  private record Need(Story story, Draft draft) {}

  private final PodFactory factory;
  private final ObjectRef workload;
  private final Supplier<Draft> model;
  private final Set<Resident> pods = new LinkedHashSet<>();
  private final Deque<Need> needs = new ArrayDeque<>();
  private long wanted;

  /** Takes its pods, and what drafts one more. It wants as many as it has. */
  ReplicaGroup(
      PodFactory factory, ObjectRef workload, List<Resident> present, Supplier<Draft> model) {
    this.factory = factory;
    this.workload = workload;
    this.model = Suppliers.memoize(model::get);
    pods.addAll(present);
    wanted = present.size();
  }

  long wanted() {
    return wanted;
  }

  void want(long count) {
    wanted = count;
  }

  boolean has(Resident pod) {
    return pods.contains(pod);
  }

  long ready() {
    return pods.stream().filter(Resident::isReady).count();
  }

  /** Deletes every pod, and makes none again. */
  void end() {
    needs.clear();
    wanted = 0;
  }

  @Override
  public void lost(Resident pod, Story need) {
    pods.remove(pod);
    needs.add(new Need(need, factory.copyOf(pod.draft(), factory.nameFor(workload))));
  }

  /** Like {@link #lost}, for a pod that is not made again. */
  void forget(Resident pod) {
    pods.remove(pod);
    wanted--;
  }

  @Override
  public OptionalLong replicas() {
    return OptionalLong.empty();
  }

  @Override
  public boolean sync() {
    while (pods.size() + needs.size() > wanted && !needs.isEmpty()) {
      needs.removeLast().story.drop();
    }
    while (pods.size() + needs.size() < wanted) {
      Draft draft = model.get().named(factory.nameFor(workload), model.get().node());
      needs.add(new Need(factory.cluster.open(draft), draft));
    }
    return pods.size() > wanted ? scaleDown() : create();
  }

  /** What is refused one pod is refused the next that is just like it. */
  private boolean create() {
    int before = pods.size();
    Need refused = null;
    for (Iterator<Need> each = needs.iterator(); each.hasNext(); ) {
      Need need = each.next();
      if (refused != null && refused.draft.pod().equals(need.draft.pod())) {
        refused.story.refusal().ifPresent(need.story::refuse);
      } else if (factory.create(need.draft, need.story).filter(pods::add).isPresent()) {
        each.remove();
      } else {
        refused = need;
      }
    }
    return pods.size() > before;
  }

  /** Pods without a node go first, then those that are not ready, then those that share a node. */
  private boolean scaleDown() {
    Multiset<Optional<Node>> onNode = HashMultiset.create();
    pods.forEach(pod -> onNode.add(Optional.ofNullable(pod.node())));
    List<Resident> going =
        factory.chance.shuffled(Lists.reverse(List.copyOf(pods))).stream()
            .collect(
                Comparators.least(
                    (int) (pods.size() - wanted),
                    comparing((Resident pod) -> pod.node() != null)
                        .thenComparing(Resident::isReady)
                        .thenComparing(pod -> -onNode.count(Optional.ofNullable(pod.node())))));
    for (Resident pod : going) {
      pods.remove(pod);
      factory.cluster.retire(pod);
    }
    return true;
  }
}
