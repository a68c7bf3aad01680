package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The updater's flags. They are not in the API, so they are settings here, with its defaults. */
public record Thresholds(
    int minReplicas,
    double evictionTolerance,
    double changeThreshold,
    Duration lifetime,
    Duration quickOom,
    boolean inPlaceSkipsBudget,
    String namespace,
    FeatureGates gates,
    Map<String, String> echo) {
  private static final Setting<Integer> MIN_REPLICAS =
      Setting.count("vpa.min-replicas", "The updater's --min-replicas").withDefault("2");
  private static final Setting<Double> TOLERANCE =
      Setting.of(
              "vpa.eviction-tolerance", "The updater's --eviction-tolerance", Thresholds::fraction)
          .withDefault("0.5");
  private static final Setting<Double> CHANGE =
      Setting.of(
              "vpa.pod-update-threshold",
              "The updater's --pod-update-threshold",
              Thresholds::fraction)
          .withDefault("0.1");
  private static final Setting<Duration> LIFETIME =
      Setting.duration(
              "vpa.eviction-lifetime-threshold",
              "The updater's --in-recommendation-bounds-eviction-lifetime-threshold")
          .withDefault("12h");
  private static final Setting<Duration> QUICK_OOM =
      Setting.duration("vpa.evict-after-oom-threshold", "The updater's --evict-after-oom-threshold")
          .withDefault("10m");
  private static final Setting<Boolean> SKIP_BUDGET =
      Setting.flag(
          "vpa.in-place-skip-disruption-budget", "The updater's --in-place-skip-disruption-budget");
  private static final Setting<String> NAMESPACE =
      Setting.text(
              "vpa.namespace",
              "Where the admission controller's lease is, when only one namespace is read")
          .withDefault("kube-system");

  private static final List<Setting<?>> WITH_DEFAULTS =
      List.of(MIN_REPLICAS, TOLERANCE, CHANGE, LIFETIME, QUICK_OOM, SKIP_BUDGET, NAMESPACE);

  public static final List<Setting<?>> SETTINGS =
      Stream.concat(WITH_DEFAULTS.stream(), Stream.of(FeatureGates.SETTING)).toList();

  static Thresholds of(Settings settings) {
    Map<String, String> echo = new LinkedHashMap<>();
    for (Setting<?> setting : WITH_DEFAULTS) {
      Object value = settings.get(setting);
      echo.put(
          setting.name(),
          value instanceof Duration
              ? value.toString().substring("PT".length()).toLowerCase(Locale.ROOT)
              : value.toString());
    }
    FeatureGates gates = new FeatureGates(settings.find(FeatureGates.SETTING));
    echo.put(FeatureGates.SETTING.name(), gates.assumption());
    return new Thresholds(
        settings.get(MIN_REPLICAS),
        settings.get(TOLERANCE),
        settings.get(CHANGE),
        settings.get(LIFETIME),
        settings.get(QUICK_OOM),
        settings.get(SKIP_BUDGET),
        settings.get(NAMESPACE),
        gates,
        Collections.unmodifiableMap(echo));
  }

  private static double fraction(String text) {
    if (!text.matches("(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?") || Double.parseDouble(text) > 1) {
      throw new IllegalArgumentException('"' + text + "\" is not a number from 0 to 1");
    }
    return Double.parseDouble(text);
  }
}
