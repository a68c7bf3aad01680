package dev.plimsoll.server.internal.parts;

import dev.plimsoll.spi.SourceStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** When each source was last seen to be current. Thread-safe. */
final class LastSynced {
  private final Map<String, Long> times = new ConcurrentHashMap<>();
  private final long startedAt = System.nanoTime();

  void note(List<SourceStatus> sources) {
    long now = System.nanoTime();
    sources.stream()
        .filter(source -> source.state() == SourceStatus.State.SYNCED)
        .forEach(source -> times.put(source.name(), now));
  }

  /** A result that was just made from a stale picture is as old as that picture. */
  Glance backdate(Glance glance) {
    long now = System.nanoTime();
    long age =
        glance.result().sources().stream()
            .filter(source -> source.state() == SourceStatus.State.STALE)
            .filter(source -> !source.name().equals(CachedReport.SOURCE))
            .mapToLong(source -> now - times.getOrDefault(source.name(), startedAt))
            .reduce(glance.age().toNanos(), Math::max);
    return new Glance(glance.result(), Duration.ofNanos(age), glance.renewing());
  }
}
