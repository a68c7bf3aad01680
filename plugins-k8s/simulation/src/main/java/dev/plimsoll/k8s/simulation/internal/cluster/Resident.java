package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pod in one run. Only its {@link Cluster} moves it. */
public final class Resident {
  /** What it was read as, unless the run made it. */
  public final Picture.@Nullable Entry entry;

  Draft draft;
  Demand demand;
  @Nullable Node node;
  @Nullable Story story;
  boolean ready;
  boolean terminating;
  boolean gone;

  /** Whether it becomes ready once it has a node that works. */
  boolean starts = true;

  /** The cohort that lists it, once it has had a node. */
  @Nullable Cohort cohort;

  Resident(Picture.Entry entry) {
    this.entry = entry;
    draft = entry.draft();
    demand = entry.demand();
    ready = entry.ready();
    terminating = entry.terminating();
  }

  Resident(Draft draft, Demand demand) {
    entry = null;
    this.draft = draft;
    this.demand = demand;
  }

  public Draft draft() {
    return draft;
  }

  public Pod pod() {
    return draft.pod();
  }

  public Demand demand() {
    return demand;
  }

  public @Nullable Node node() {
    return node;
  }

  /** Returns why it needs a node, if it has needed one in this run. */
  public Optional<Story> story() {
    return Optional.ofNullable(story);
  }

  public ObjectRef ref() {
    return entry != null
        ? entry.object().ref()
        : new ObjectRef("v1", "Pod", pod().namespace(), draft.name(), "");
  }

  /** A pod whose priority is not known counts as having the default. */
  public long priority() {
    return pod().constraints().priority().orElse(0);
  }

  public boolean isReady() {
    return ready && isActive();
  }

  /** Returns whether it is neither gone nor going. */
  public boolean isActive() {
    return !terminating && !gone;
  }

  public boolean isGone() {
    return gone;
  }

  /** Returns whether it has a node that works. */
  public boolean isRunning() {
    return isActive() && node != null && !node.state().isNotReady();
  }

  /** Returns whether it is a DaemonSet's pod or a static one, which no drain moves. */
  public boolean belongsToNode() {
    return (entry != null && entry.defect().isEmpty())
        ? Pod.belongsToNode(entry.object())
        : draft
            .controller()
            .filter(owner -> owner.kind().equals("DaemonSet") || owner.kind().equals("Node"))
            .isPresent();
  }
}
