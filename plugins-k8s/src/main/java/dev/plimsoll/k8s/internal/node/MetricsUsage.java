package dev.plimsoll.k8s.internal.node;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.internal.resources.ResourceLists;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import java.util.Map;

/** CPU and memory from metrics.k8s.io, which knows pods by name alone. */
final class MetricsUsage implements Resolver<UsageOf, Map<String, Quantity>> {
  private static final Resolution<Map<String, Quantity>> NOT_RECORDED =
      Resolution.none(UsageOf.NO_USAGE, "a snapshot holds no metrics");

  private final Listers listers;
  private final Lister metrics;
  private volatile boolean isSnapshot;

  MetricsUsage(Listers listers) {
    this.listers = listers;
    metrics =
        listers.lister(
            ResourceKind.of("metrics.k8s.io", "PodMetrics"), Projection.of("containers.usage"));
  }

  @Override
  public Resolution<Map<String, Quantity>> resolve(UsageOf question) {
    if (isSnapshot || listers.coverage().moment().isPresent()) {
      isSnapshot = true;
      return NOT_RECORDED;
    }
    Map<String, Quantity> usage =
        metrics.get(question.pod().namespace(), question.pod().name()).stream()
            .flatMap(pod -> pod.field("containers").elements().stream())
            .map(container -> ResourceLists.read(container.get("usage")))
            .reduce(Map.of(), ResourceLists::sum);
    return UsageSource.known(
        usage,
        "metrics.k8s.io has nothing on some pods: they are new, or metrics-server is not"
            + " installed");
  }
}
