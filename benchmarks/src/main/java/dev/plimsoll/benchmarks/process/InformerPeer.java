package dev.plimsoll.benchmarks.process;

import dev.plimsoll.benchmarks.measure.Heap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;

/**
 * A stock fabric8 pod informer, up to its first sync. It prints how many pods it has or, given an
 * argument, the heap that they take.
 */
final class InformerPeer {
  private InformerPeer() {}

  public static void main(String[] args) {
    boolean weigh = args.length > 0;
    try (KubernetesClient client = new KubernetesClientBuilder().build()) {
      // The one change from stock: on a large cluster, the default of 10 s ends the first list.
      client.getConfiguration().setRequestTimeout(600_000);
      long before = 0;
      if (weigh) {
        client.pods().inNamespace("default").inform().close();
        before = Heap.live();
      }
      try (SharedIndexInformer<Pod> informer = client.pods().inAnyNamespace().inform()) {
        System.out.println(weigh ? Heap.live() - before : informer.getStore().listKeys().size());
      }
    }
  }
}
