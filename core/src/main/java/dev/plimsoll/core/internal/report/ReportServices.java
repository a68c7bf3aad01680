package dev.plimsoll.core.internal.report;

import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.spi.resolver.ResolverContext;
import jakarta.inject.Inject;

/** What every run of a report may use. */
public record ReportServices(
    ResolverContext core, Plugins plugins, OtherStores otherStores, BeneathOverlays beneath) {
  @Inject
  public ReportServices {}
}
