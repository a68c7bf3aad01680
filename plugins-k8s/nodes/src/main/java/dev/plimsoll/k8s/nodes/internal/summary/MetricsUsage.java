package dev.plimsoll.k8s.nodes.internal.summary;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** CPU and memory from metrics.k8s.io, which knows pods by name alone. */
final class MetricsUsage implements Resolver<UsageOf, Map<String, Quantity>> {
  private static final Resolution<Map<String, Quantity>> NOT_RECORDED =
      Resolution.none(UsageOf.NO_USAGE, "a snapshot holds no metrics");
  private static final Resolution<Map<String, Quantity>> NOT_MEASURED =
      Resolution.none(
          UsageOf.NO_USAGE,
          "some pods have no PodMetrics: they are new, metrics-server is not installed, or a dump"
              + " left them out");

  private final Listers listers;
  private final Lister metrics;
  private volatile @Nullable Boolean isSnapshot;

  MetricsUsage(Listers listers) {
    this.listers = listers;
    metrics =
        listers.lister(
            ResourceKind.of("metrics.k8s.io", "PodMetrics"), Projection.of("containers.usage"));
  }

  @Override
  public Resolution<Map<String, Quantity>> resolve(UsageOf question) {
    if (isSnapshot()) {
      return NOT_RECORDED;
    }
    Optional<KubeObject> pod = metrics.get(question.pod().namespace(), question.pod().name());
    if (pod.isEmpty()) {
      return NOT_MEASURED;
    }
    Map<String, Quantity> usage = Map.of();
    for (Value container : pod.get().field("containers").elements()) {
      usage = ResourceLists.sum(usage, ResourceLists.read(container.get("usage")));
    }
    return usage.isEmpty() ? NOT_MEASURED : Resolution.of(usage);
  }

  private boolean isSnapshot() {
    Boolean known = isSnapshot;
    if (known == null) {
      known = listers.coverage().moment().isPresent();
      isSnapshot = known;
    }
    return known;
  }
}
