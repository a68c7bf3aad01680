package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.Setting;
import java.time.Duration;

/** How what cannot be watched is kept current. The plugin of the sources declares it. */
public final class Polling {
  public static final Setting<Duration> INTERVAL =
      Setting.duration(
              "kubernetes.poll-interval",
              "How often to ask again for what cannot be watched, such as usage")
          .withDefault("15s");

  private Polling() {}
}
