package dev.plimsoll.core.internal.ledger;

import static java.util.stream.Collectors.toCollection;

import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Estimates when a store will reach its quota. Not thread-safe.
 *
 * <p>A database's size is a sawtooth: history piles up, and each compaction drops it. So growth is
 * measured from trough to trough, as the lowest size in the newer half of the samples against the
 * lowest in the older half. That is done for the live bytes, which have no sawtooth and so count
 * from the first few samples, and for the database, which also shows history that is never
 * compacted. The faster of the two decides.
 */
final class Growth {
  private static final Duration WINDOW = Duration.ofHours(1);

  /** Kubernetes compacts every five minutes, so a half of this length has a whole tooth in it. */
  private static final Duration TWO_COMPACTIONS = Duration.ofMinutes(10);

  /** A forecast reaches at most this many times as far ahead as its samples reach back. */
  private static final int FORESIGHT = 1_000;

  private static final int FEWEST_SAMPLES = 3;
  private static final int MOST_SAMPLES = 2048;

  private record Sample(Instant time, long liveBytes, long databaseBytes) {}

  private List<Sample> samples = new ArrayList<>();

  /** Takes a sample, and returns the estimate. */
  OptionalLong secondsToQuota(Instant now, Usage totals, StoreFacts facts) {
    // Free pages are reused before the file grows, so it is the space in use that runs out.
    OptionalLong inUse =
        facts.members().stream()
            .flatMapToLong(
                member ->
                    (member.inUseBytes().isPresent() ? member.inUseBytes() : member.sizeBytes())
                        .stream())
            .max();
    if (inUse.isEmpty() || facts.headroomBytes().isEmpty()) {
      return OptionalLong.empty();
    }
    add(new Sample(now, totals.keyBytes() + totals.valueBytes(), inUse.getAsLong()));
    if (facts.headroomBytes().getAsLong() == 0) {
      return OptionalLong.of(0);
    }
    double bytesPerSecond = bytesPerSecond();
    long room = facts.quotaBytes().getAsLong() - inUse.getAsLong();
    long horizon = FORESIGHT * Duration.between(samples.get(0).time, now).toMillis() / 1000;
    return bytesPerSecond > 0 && room / bytesPerSecond <= horizon
        ? OptionalLong.of((long) (room / bytesPerSecond))
        : OptionalLong.empty();
  }

  private void add(Sample sample) {
    samples.removeIf(
        old -> old.time.isBefore(sample.time.minus(WINDOW)) || !old.time.isBefore(sample.time));
    if (samples.size() == MOST_SAMPLES) {
      samples =
          IntStream.range(0, MOST_SAMPLES / 2)
              .mapToObj(i -> samples.get(2 * i))
              .collect(toCollection(ArrayList::new));
    }
    samples.add(sample);
  }

  private double bytesPerSecond() {
    if (samples.size() < FEWEST_SAMPLES) {
      return 0;
    }
    Instant start = samples.get(0).time;
    Duration half = Duration.between(start, samples.get(samples.size() - 1).time).dividedBy(2);
    int middle =
        (int) samples.stream().filter(sample -> sample.time.isBefore(start.plus(half))).count();
    List<Sample> older = samples.subList(0, Math.max(1, middle));
    List<Sample> newer = samples.subList(older.size(), samples.size());
    double live = slope(older, newer, Sample::liveBytes);
    boolean spansCompactions =
        half.compareTo(TWO_COMPACTIONS) >= 0 || (shrinks(older) && shrinks(newer));
    return spansCompactions ? Math.max(live, slope(older, newer, Sample::databaseBytes)) : live;
  }

  private static boolean shrinks(List<Sample> half) {
    return IntStream.range(1, half.size())
        .anyMatch(i -> half.get(i).databaseBytes < half.get(i - 1).databaseBytes);
  }

  private static double slope(
      List<Sample> older, List<Sample> newer, ToLongFunction<Sample> bytes) {
    long rise =
        newer.stream().mapToLong(bytes).min().orElseThrow()
            - older.stream().mapToLong(bytes).min().orElseThrow();
    return rise * 1e9 / Duration.between(older.get(0).time, newer.get(0).time).toNanos();
  }
}
