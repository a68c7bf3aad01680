package dev.plimsoll.spi.lister;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import java.util.Optional;
import java.util.function.Function;

/** One way to get at a cluster's objects, such as from its API server or from files. */
public interface ListerProvider {
  /** Returns the name that {@code lister.provider} picks it by. */
  String name();

  /**
   * Returns the source that the settings describe, or nothing if they describe none of this kind.
   * Does no I/O.
   *
   * @throws PlimsollException if the settings contradict each other
   */
  Optional<ListerSource> source(Settings settings);

  /**
   * Returns its rank. Of the providers that are configured at once and are no overlays, the highest
   * is used unless {@code lister.provider} names another, and a tie is refused.
   */
  default int priority() {
    return 0;
  }

  /**
   * Returns whether its objects lie over those of the source in use, rather than being a cluster of
   * their own. An overlay's object hides any of the same name in that source, and in overlays of
   * lower priority. One that has {@code "$patch": "delete"} hides it, and is not seen itself.
   */
  default boolean isOverlay() {
    return false;
  }

  /** Returns a provider of priority 0 whose {@link #source} is the function. */
  static ListerProvider of(String name, Function<Settings, Optional<ListerSource>> source) {
    return of(name, 0, source);
  }

  /** Returns a provider whose {@link #source} is the function. */
  static ListerProvider of(
      String name, int priority, Function<Settings, Optional<ListerSource>> source) {
    return new PlainListerProvider(name, priority, false, source);
  }

  /** Returns an {@linkplain #isOverlay overlay} whose {@link #source} is the function. */
  static ListerProvider overlay(
      String name, int priority, Function<Settings, Optional<ListerSource>> source) {
    return new PlainListerProvider(name, priority, true, source);
  }
}
