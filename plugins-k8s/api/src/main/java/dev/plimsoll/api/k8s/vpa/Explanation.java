package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What autoscaling will do to a pod. */
public interface Explanation {
  /** What will happen. More may be added. */
  enum Action {
    /** Nothing. */
    NONE,
    /** A pod made in its place will get the proposed resources; this one is left alone. */
    ON_CREATE,
    /** It will be evicted, and its replacement will get them. */
    EVICT,
    /** It will be resized in place. */
    RESIZE,
    /** Something that decides it could not be read, or is not known. */
    UNKNOWN
  }

  /** Returns the VPA that controls the pod. */
  Optional<ObjectRef> autoscaler();

  /** Returns the VPA in mode Off that the proposal comes from, if none controls the pod. */
  Optional<ObjectRef> previewOf();

  /** Returns the pod's regular containers. */
  List<Container> containers();

  /** Returns whether the API server would take the proposal as an in-place resize. */
  Optional<Boolean> inPlaceAllowed();

  /** Returns what will happen. */
  Action action();

  /**
   * Returns the settings that stand for the updater's flags, which cannot be read from outside, and
   * as {@code kubernetes.version} the version whose rules were applied.
   */
  Map<String, String> assumptions();

  /** One container. */
  interface Container {
    /** Returns its name. */
    String name();

    /** Returns what it has: as its status says, or else as its spec does. */
    Requirements current();

    /** Returns its whole resources afterwards, if there is a VPA to propose any. */
    Optional<Requirements> proposed();
  }
}
