package dev.plimsoll.spi;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The host's settings, all of them parsed and found valid before any plugin sees one. A host gives
 * the same instance to all of its providers, and to no other host's. Core implements it; methods
 * may be added.
 */
public interface Settings {
  /** Whether sources keep following changes after their first read. One-shot hosts turn it off. */
  Setting<Boolean> FOLLOW =
      Setting.flag("follow", "Keep following changes, and retry when a source fails")
          .withDefault("true");

  /** The deadline of a single call to a server, and the longest silence within a stream. */
  Setting<Duration> REQUEST_TIMEOUT =
      Setting.duration("request-timeout", "How long one call to a server may take")
          .withDefault("30s");

  /**
   * Returns the setting's value, else its default, else nothing.
   *
   * @throws IllegalArgumentException if no plugin declares this setting
   */
  <T> Optional<T> find(Setting<T> setting);

  /**
   * Returns the setting's value, else its default.
   *
   * @throws PlimsollException if it has neither
   */
  default <T> T get(Setting<T> setting) {
    return find(setting)
        .orElseThrow(() -> PlimsollException.invalidSettings(List.of(setting + ": is needed")));
  }
}
