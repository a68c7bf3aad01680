package dev.plimsoll.k8s.simulation.internal.scheduler;

import dev.plimsoll.k8s.model.Pod;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A change that might get a pod past one filter. It is offered only once it has been tried.
 *
 * @param toPod makes the change to the pod
 * @param toCluster makes the change to the cluster, and returns what undoes that
 */
record Remedy(String sentence, UnaryOperator<Pod> toPod, Supplier<Runnable> toCluster) {
  static Remedy ofPod(String sentence, UnaryOperator<Pod> change) {
    return new Remedy(sentence, change, () -> () -> {});
  }

  static Remedy ofPod(String sentence, Map<String, ?> patch) {
    return ofPod(sentence, pod -> pod.patched(patch));
  }

  static Remedy ofCluster(String sentence, Supplier<Runnable> change) {
    return new Remedy(sentence, UnaryOperator.identity(), change);
  }
}
