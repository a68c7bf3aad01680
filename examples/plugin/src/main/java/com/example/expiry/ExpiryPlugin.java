package com.example.expiry;

import dev.plimsoll.api.k8s.Waste;
import dev.plimsoll.api.k8s.WasteOf;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.spi.storage.KeyPlace;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;

/** A waste rule: a ConfigMap can go after the day in its label {@code example.com/expires}. */
public final class ExpiryPlugin implements Plugin {
  private static final String LABEL = "example.com/expires";
  private static final Reason EXPIRED =
      new Reason("Expired", "ConfigMaps that are past their date", "Delete them when they expire.");

  /** ServiceLoader calls this. */
  public ExpiryPlugin() {}

  @Override
  public String name() {
    return "expiry";
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(ResolverProvider.rule(WasteOf.class, ExpiryPlugin::rule));
  }

  private static Function<WasteOf, List<Waste>> rule(ResolverContext context) {
    Lister maps = context.listers().lister(ResourceKind.of("", "ConfigMap"), Projection.NONE);
    return question ->
        maps.all().stream()
            .filter(map -> hasExpired(map, LocalDate.now(context.clock())))
            .map(
                map ->
                    Waste.of(
                        EXPIRED, KeyPlace.of("configmaps", map.namespace()), List.of(map.name())))
            .toList();
  }

  private static boolean hasExpired(KubeObject map, LocalDate today) {
    String day = map.labels().getOrDefault(LABEL, "");
    return day.matches("\\d{4}-\\d\\d-\\d\\d") && day.compareTo(today.toString()) < 0;
  }
}
