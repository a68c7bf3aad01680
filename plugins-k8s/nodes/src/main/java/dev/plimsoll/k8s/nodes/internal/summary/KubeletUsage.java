package dev.plimsoll.k8s.nodes.internal.summary;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.k8s.model.MirrorPod;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * All four resources from each kubelet's summary, through the API server's proxy. A node is asked
 * when one of its pods is asked about, and then not again for an interval, even if it failed.
 */
final class KubeletUsage implements Resolver<UsageOf, Map<String, Quantity>> {
  private static final Projection FIELDS =
      Projection.of(
          "pods.podRef.uid",
          "pods.cpu.usageNanoCores",
          "pods.memory.workingSetBytes",
          "pods.ephemeral-storage.usedBytes",
          "pods.volume.usedBytes",
          "pods.volume.pvcRef.name");

  private final Listers listers;
  private final Lister pods;
  private final long intervalNanos;
  private final Map<String, Reading> byNode = new ConcurrentHashMap<>();

  KubeletUsage(Listers listers, Duration interval) {
    this.listers = listers;
    pods = listers.lister(Kinds.POD, MirrorPod.FIELDS);
    this.intervalNanos = interval.toNanos();
  }

  @Override
  public Resolution<Map<String, Quantity>> resolve(UsageOf question) {
    Reading reading = byNode.get(question.node());
    if (reading == null || reading.isOld()) {
      byNode.values().removeIf(Reading::isOld);
      reading = byNode.computeIfAbsent(question.node(), Reading::new);
    }
    return reading
        .byUid()
        .then(
            byUid ->
                UsageSource.known(
                    byUid.getOrDefault(uidOnNode(question.pod()), Map.of()),
                    "the kubelet has nothing on some pods"));
  }

  private String uidOnNode(ObjectRef pod) {
    return pods.get(pod).flatMap(MirrorPod::staticUid).orElse(pod.uid());
  }

  private final class Reading {
    private final String node;
    private @Nullable Resolution<Map<String, Map<String, Quantity>>> result;
    private volatile OptionalLong takenAt = OptionalLong.empty();

    Reading(String node) {
      this.node = node;
    }

    boolean isOld() {
      return takenAt.stream().anyMatch(at -> System.nanoTime() - at > intervalNanos);
    }

    synchronized Resolution<Map<String, Map<String, Quantity>>> byUid() {
      if (result == null) {
        try {
          result =
              Resolution.of(
                  listers
                      .fetch(
                          "/api/v1/nodes/" + ApiType.escape(node) + "/proxy/stats/summary", FIELDS)
                      .get("pods")
                      .elements()
                      .stream()
                      .collect(
                          toMap(
                              pod -> pod.at("podRef.uid").text(),
                              KubeletUsage::usage,
                              (first, second) -> first)));
        } catch (PlimsollException e) {
          result = Resolution.none(Reason.of(e));
        }
        takenAt = OptionalLong.of(System.nanoTime());
      }
      return result;
    }
  }

  /** A figure that is absent is not zero. Storage is what is used of persistent volumes. */
  private static Map<String, Quantity> usage(Value pod) {
    Map<String, Quantity> usage = new TreeMap<>();
    Quantity.from(pod.at("cpu.usageNanoCores"))
        .ifPresent(
            nanos -> usage.put(ResourceLists.CPU, Quantity.of(nanos.amount().movePointLeft(9))));
    Quantity.from(pod.at("memory.workingSetBytes"))
        .ifPresent(bytes -> usage.put(ResourceLists.MEMORY, bytes));
    Quantity.from(pod.at("ephemeral-storage.usedBytes"))
        .ifPresent(bytes -> usage.put(UsageSource.EPHEMERAL_STORAGE, bytes));
    pod.get("volume").elements().stream()
        .filter(volume -> volume.get("pvcRef").isPresent())
        .forEach(
            volume ->
                Quantity.from(volume.get("usedBytes"))
                    .ifPresent(bytes -> usage.merge(UsageSource.STORAGE, bytes, Quantity::plus)));
    return usage;
  }
}
