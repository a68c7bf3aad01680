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

  /** Returns a provider whose {@link #source} is the function. */
  static ListerProvider of(String name, Function<Settings, Optional<ListerSource>> source) {
    return new ListerProvider() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Optional<ListerSource> source(Settings settings) {
        return source.apply(settings);
      }
    };
  }
}
