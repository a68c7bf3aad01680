package dev.plimsoll.storage;

import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.WasteOf;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.storage.internal.page.KeyList;
import dev.plimsoll.storage.internal.page.SavedStorage;
import dev.plimsoll.storage.internal.page.StoreCharts;
import dev.plimsoll.storage.internal.usage.DiffReport;
import dev.plimsoll.storage.internal.usage.StoreCheck;
import dev.plimsoll.storage.internal.usage.UsageReport;
import dev.plimsoll.storage.internal.waste.WasteReport;
import dev.plimsoll.storage.internal.waste.WasteResolver;
import dev.plimsoll.toolkit.Feature;
import java.util.List;

/** What a store holds, how that changed, and what can go. It works over any source of storage. */
public final class StoragePlugin implements Feature {
  /** Creates the plugin. It opens nothing. */
  public StoragePlugin() {}

  @Override
  public String name() {
    return "plimsoll-storage";
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(
        ResolverProvider.of(WasteOf.class, WasteResolver::new),
        ResolverProvider.rule(HealthOf.class, StoreCheck::new));
  }

  @Override
  public List<Report> reports() {
    return List.of(UsageReport.REPORT, DiffReport.REPORT, WasteReport.REPORT);
  }

  @Override
  public List<PageView> views() {
    return List.of(
        PageView.of(UsageReport.REPORT, StoragePlugin.class, "page")
            .withLookups(KeyList.REPORT, StoreCharts.PLACES, StoreCharts.TREND)
            .savedWith(SavedStorage.REPORT));
  }
}
