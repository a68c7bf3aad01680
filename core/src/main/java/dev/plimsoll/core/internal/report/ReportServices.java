package dev.plimsoll.core.internal.report;

import dev.plimsoll.core.internal.branch.PrivateBranches;
import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverContext;
import jakarta.inject.Inject;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What every run of a report may use. */
public record ReportServices(
    ResolverContext core,
    Plugins plugins,
    OtherStores otherStores,
    BeneathOverlays beneath,
    PrivateBranches branches) {
  @Inject
  public ReportServices {}

  /** A live store is named by its API server, where the host reads that too. */
  ClusterRef clusterBehind(Predicate<Report.Source> reads) {
    Supplier<ClusterRef> ofObjects = () -> orUnknown(() -> core.listers().cluster());
    if (!reads.test(Report.Source.STORAGE)) {
      return reads.test(Report.Source.OBJECTS) ? ofObjects.get() : ClusterRef.UNKNOWN;
    }
    ClusterRef store = orUnknown(() -> core.storage().cluster());
    return store
        .etcdctl()
        .map(etcdctl -> ofObjects.get().withEtcdctl(etcdctl))
        .filter(ClusterRef::isApiServer)
        .orElse(store);
  }

  /** A source that is missing or broken says so through its status. */
  private static ClusterRef orUnknown(Supplier<ClusterRef> cluster) {
    try {
      return cluster.get();
    } catch (PlimsollException e) {
      return ClusterRef.UNKNOWN;
    }
  }
}
