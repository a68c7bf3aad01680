package dev.plimsoll.spi.lister;

import dev.plimsoll.spi.Settings;
import java.util.Optional;
import java.util.function.Function;

/** What the factories of {@link ListerProvider} return. */
record PlainListerProvider(
    String name,
    int priority,
    boolean isOverlay,
    Function<Settings, Optional<ListerSource>> factory)
    implements ListerProvider {
  @Override
  public Optional<ListerSource> source(Settings settings) {
    return factory.apply(settings);
  }
}
