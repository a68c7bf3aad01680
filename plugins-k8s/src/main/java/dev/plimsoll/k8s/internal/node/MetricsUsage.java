package dev.plimsoll.k8s.internal.node;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.internal.resources.ResourceLists;
import dev.plimsoll.spi.lister.Coverage;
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
  private static final Resolution<Map<String, Quantity>> NOT_IN_FILES =
      Resolution.none(UsageOf.NO_USAGE, "the files have no PodMetrics for some pods");
  private static final Resolution<Map<String, Quantity>> NOT_MEASURED =
      Resolution.none(
          UsageOf.NO_USAGE,
          "metrics.k8s.io has nothing on some pods: they are new, or metrics-server is not"
              + " installed");

  private final Listers listers;
  private final Lister metrics;
  private volatile @Nullable Coverage coverage;

  MetricsUsage(Listers listers) {
    this.listers = listers;
    metrics =
        listers.lister(
            ResourceKind.of("metrics.k8s.io", "PodMetrics"), Projection.of("containers.usage"));
  }

  @Override
  public Resolution<Map<String, Quantity>> resolve(UsageOf question) {
    if (coverage().moment().isPresent()) {
      return NOT_RECORDED;
    }
    Optional<KubeObject> pod = metrics.get(question.pod().namespace(), question.pod().name());
    if (pod.isEmpty()) {
      return coverage().isExhaustive() ? NOT_MEASURED : NOT_IN_FILES;
    }
    Map<String, Quantity> usage = Map.of();
    for (Value container : pod.get().field("containers").elements()) {
      usage = ResourceLists.sum(usage, ResourceLists.read(container.get("usage")));
    }
    return usage.isEmpty() ? NOT_MEASURED : Resolution.of(usage);
  }

  private Coverage coverage() {
    Coverage known = coverage;
    if (known == null) {
      known = listers.coverage();
      coverage = known;
    }
    return known;
  }
}
