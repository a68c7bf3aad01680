package dev.plimsoll.k8s.simulation;

import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * One rule, made ready for one pod.
 *
 * @param message what is the matter with the nodes that it catches
 * @param fix gives the smallest change that would get the pod past it on a node that it catches
 * @param distance gives how large that change is, from 0 to 1
 */
record Filter(
    PlacementCode code,
    Effect effect,
    String message,
    Predicate<Node> catches,
    Function<Node, String> fix,
    ToDoubleFunction<Node> distance) {
  /** What it means for a node to be caught. */
  enum Effect {
    /** The node is excluded. The test reads nothing but the node and the pods on it. */
    EXCLUDES,
    /** The node is excluded because of pods in its domain, which preemption might remove. */
    EXCLUDES_FOR_NEIGHBOURS,
    /** Something that is not modelled might exclude the node. */
    DOUBTS
  }

  static Filter excluding(
      PlacementCode code, String message, Predicate<Node> catches, Function<Node, String> fix) {
    return new Filter(code, Effect.EXCLUDES, message, catches, fix, node -> 1);
  }

  static Filter doubting(PlacementCode code, String message, Predicate<Node> catches) {
    return new Filter(code, Effect.DOUBTS, message, catches, node -> "", node -> 0);
  }

  /** Returns a filter that doubts every node, for a reason that lies in the pod. */
  static Filter doubtingAll(PlacementCode code, String message) {
    return doubting(code, message, node -> true);
  }

  Filter forNeighbours() {
    return new Filter(code, Effect.EXCLUDES_FOR_NEIGHBOURS, message, catches, fix, distance);
  }

  Filter withDistance(ToDoubleFunction<Node> measure) {
    return new Filter(code, effect, message, catches, fix, measure);
  }

  boolean excludes(Node node) {
    return effect != Effect.DOUBTS && catches.test(node);
  }
}
