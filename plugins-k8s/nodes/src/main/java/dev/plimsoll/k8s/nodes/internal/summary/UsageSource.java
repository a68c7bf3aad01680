package dev.plimsoll.k8s.nodes.internal.summary;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.model.Polling;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.toolkit.Names;
import java.util.Map;

/**
 * The built-in answers to {@link UsageOf}. A reason names no pod, so that a node reports it once.
 */
public enum UsageSource {
  METRICS,
  KUBELET,
  DECLARED,
  NONE;

  public static final Setting<UsageSource> SETTING =
      Setting.of(
              "usage.source",
              "Where usage comes from: metrics, kubelet, declared or none",
              text -> Names.parse(UsageSource.class, text))
          .withDefault("metrics");

  static final Reason NOT_ASKED = new Reason(UsageOf.NO_USAGE, "usage was not asked for", "");
  static final String EPHEMERAL_STORAGE = "ephemeral-storage";
  static final String STORAGE = "storage";

  public Resolver<UsageOf, Map<String, Quantity>> resolver(ResolverContext context) {
    return switch (this) {
      case METRICS -> new MetricsUsage(context.listers());
      case KUBELET -> new KubeletUsage(context.listers(), context.settings().get(Polling.INTERVAL));
      case DECLARED -> new DeclaredUsage(context.listers());
      case NONE -> question -> Resolution.none(NOT_ASKED);
    };
  }

  static Resolution<Map<String, Quantity>> known(Map<String, Quantity> usage, String whyNot) {
    return usage.isEmpty() ? Resolution.none(UsageOf.NO_USAGE, whyNot) : Resolution.of(usage);
  }
}
