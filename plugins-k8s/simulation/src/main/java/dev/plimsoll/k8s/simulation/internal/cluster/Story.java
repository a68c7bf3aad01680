package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pod's need of a node, which passes to whatever replaces it. */
public final class Story {
  public final ObjectRef pod;
  public final ObjectRef workload;

  /** What it began with. Stories of one workload that began alike are interchangeable. */
  public final Pod original;

  Placement.Cause cause;
  String from = "";
  Draft draft;
  @Nullable Resident resident;
  @Nullable Reason refusal;
  boolean dropped;

  /**
   * Whether its pod becomes ready on a node, which one that was not ready before is not taken to.
   */
  boolean starts = true;

  /** Its place in the order in which pods got their nodes. */
  int turn = Integer.MAX_VALUE;

  private final List<Reason> notes = new ArrayList<>(0);
  private final List<Reason> doubts = new ArrayList<>(0);
  private boolean abandoned;
  private boolean narrow;
  private boolean mayFail;
  private boolean mayFit;

  Story(ObjectRef pod, ObjectRef workload, Placement.Cause cause, Draft draft) {
    this.pod = pod;
    this.workload = workload;
    this.cause = cause;
    this.draft = draft;
    original = draft.pod();
  }

  public Placement.Cause cause() {
    return cause;
  }

  public Optional<String> from() {
    return Optional.of(from).filter(node -> !node.isEmpty());
  }

  /** Returns the pod that it is about now, or was about last. */
  public Draft draft() {
    return draft;
  }

  public Optional<Resident> resident() {
    return Optional.ofNullable(resident);
  }

  public int turn() {
    return turn;
  }

  /**
   * Returns its node, unless that is one that it had to leave or that does not work. A DaemonSet's
   * pod leaves none.
   */
  public Optional<Node> node() {
    if (resident != null && resident.belongsToNode()) {
      return Optional.ofNullable(resident.node);
    }
    Node node = resident == null ? null : resident.node;
    return node == null
            || node.isClosed()
            || (node.state().isNotReady() && cause != Placement.Cause.WAITING)
        ? Optional.empty()
        : Optional.of(node);
  }

  /** Notes something that the user should know, whether or not the pod fits. */
  public void note(Reason reason) {
    if (!notes.contains(reason)) {
      notes.add(reason);
    }
  }

  public List<Reason> notes() {
    return notes;
  }

  /** Notes something that is not known, and that decided for it in this run. */
  public void doubt(Reason reason) {
    if (!doubts.contains(reason)) {
      doubts.add(reason);
    }
  }

  public List<Reason> doubts() {
    return doubts;
  }

  /** Notes that it may end without a node, although no run can show that. */
  public void mayFail(Reason why) {
    mayFail = true;
    doubt(why);
  }

  /** Notes that it may get a node, although no run can show that. */
  public void mayFit(Reason why) {
    mayFit = true;
    doubt(why);
  }

  /** Returns whether the opposite of what this run did with it could happen too. */
  public boolean isOpen() {
    return node().isPresent() ? mayFail : mayFit;
  }

  /** Notes that other pods decided its fate by a margin too narrow for a few runs to judge. */
  public void markNarrow() {
    narrow = true;
  }

  public boolean isNarrow() {
    return narrow;
  }

  /** Notes why no pod is made for it. */
  public void refuse(Reason why) {
    refusal = why;
  }

  public Optional<Reason> refusal() {
    return Optional.ofNullable(refusal).filter(any -> resident == null);
  }

  /** Notes that no controller will make a pod for it. */
  public void abandon() {
    abandoned = true;
  }

  public boolean isAbandoned() {
    return abandoned;
  }

  /** Ends it, since the pod is no longer wanted. */
  public void drop() {
    dropped = !abandoned;
  }
}
