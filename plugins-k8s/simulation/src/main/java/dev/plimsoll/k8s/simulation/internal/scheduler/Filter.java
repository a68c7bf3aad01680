package dev.plimsoll.k8s.simulation.internal.scheduler;

import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * One rule, made ready for one pod. It follows the cluster, so it can be tried again after pods
 * have moved.
 *
 * @param reason gives what is the matter with a node that it catches, in the same words for all
 * @param effort gives how large a change would get the pod past it there: 1 to make a little room,
 *     and more for one that takes from what the pod is for
 * @param remedy gives that change, if there is any
 */
record Filter(
    Effect effect,
    Predicate<Node> catches,
    Function<Node, Reason> reason,
    ToDoubleFunction<Node> effort,
    Function<Node, Optional<Remedy>> remedy) {
  static final double HOPELESS = 1000;

  /** What it means for a node to be caught. */
  enum Effect {
    /** The node is excluded. */
    EXCLUDES,
    /** The node is excluded by other pods, which preemption might remove. */
    YIELDS,
    /** Something that is not modelled might exclude the node. */
    DOUBTS
  }

  static Filter of(Effect effect, Predicate<Node> catches, Supplier<Reason> reason) {
    return new Filter(
        effect, catches, node -> reason.get(), node -> HOPELESS, node -> Optional.empty());
  }

  static Filter of(Effect effect, Predicate<Node> catches, ForecastCode code, String message) {
    return of(effect, catches, () -> code.because(message));
  }

  /** Returns a filter that doubts every node, for a reason that lies in the pod. */
  static Filter doubtingAll(Reason reason) {
    return of(Effect.DOUBTS, node -> true, () -> reason);
  }

  Filter mendedBy(double size, Function<Node, Remedy> change) {
    return mendedBy(node -> size, change);
  }

  Filter mendedBy(ToDoubleFunction<Node> size, Function<Node, Remedy> change) {
    return new Filter(
        effect,
        catches,
        reason,
        size,
        node ->
            size.applyAsDouble(node) < HOPELESS
                ? Optional.of(change.apply(node))
                : Optional.empty());
  }

  boolean excludes(Node node) {
    return effect != Effect.DOUBTS && catches.test(node);
  }
}
