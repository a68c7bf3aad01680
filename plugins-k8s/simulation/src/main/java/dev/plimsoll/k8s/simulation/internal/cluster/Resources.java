package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the resources of one picture, and turns their amounts into numbers. Not thread-safe. */
public final class Resources {
  public static final int CPU = 0;
  public static final int MEMORY = 1;
  public static final String PODS = "pods";

  /** More than any node has, and little enough that a node's pods can be summed. */
  private static final BigDecimal MOST = BigDecimal.valueOf(1L << 50);

  private static final long SCORED_MILLICORES = 100;
  private static final long SCORED_BYTES = 200 << 20;

  private final List<String> names = new ArrayList<>(ResourceLists.COMPUTE);
  private final Map<String, Integer> indexes =
      new HashMap<>(Map.of(ResourceLists.CPU, CPU, ResourceLists.MEMORY, MEMORY));

  int indexOf(String resource) {
    return indexes.computeIfAbsent(
        resource,
        first -> {
          names.add(resource);
          return names.size() - 1;
        });
  }

  public String nameOf(int resource) {
    return names.get(resource);
  }

  long[] amounts(Map<String, Quantity> list) {
    long[] amounts = new long[2];
    for (Map.Entry<String, Quantity> one : list.entrySet()) {
      if (!one.getKey().equals(PODS)) {
        int index = indexOf(one.getKey());
        amounts = index < amounts.length ? amounts : Arrays.copyOf(amounts, index + 1);
        amounts[index] =
            one.getValue().amount().movePointRight(index == CPU ? 3 : 0).min(MOST).longValue();
      }
    }
    return amounts;
  }

  /** Returns an amount in the notation of another. */
  public static Quantity quantity(int resource, long amount, Quantity like) {
    return like.withAmount(BigDecimal.valueOf(amount, resource == CPU ? 3 : 0));
  }

  public Demand demandOf(Pod pod) {
    long[] amounts = amounts(pod.requests());
    long cpu = amounts[CPU];
    long memory = amounts[MEMORY];
    for (PodShape.Container container : pod.shape().containers()) {
      cpu += container.spec().requests().containsKey(ResourceLists.CPU) ? 0 : SCORED_MILLICORES;
      memory += container.spec().requests().containsKey(ResourceLists.MEMORY) ? 0 : SCORED_BYTES;
    }
    return new Demand(amounts, cpu, memory);
  }

  /** Returns whether a device plugin, or DRA, provides a resource. */
  public static boolean isExtended(String resource) {
    return resource.contains("/");
  }
}
