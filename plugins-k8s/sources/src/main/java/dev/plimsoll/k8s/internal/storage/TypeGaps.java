package dev.plimsoll.k8s.internal.storage;

import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * What one session lacks, and the source's status that follows from it. The threads that follow the
 * types write, and the sink is told under the lock, so its last word is the current one.
 */
final class TypeGaps {
  /**
   * Each type is at a revision of its own, and events may be in another etcd altogether, so no
   * revision is vouched for across all keys while they are followed.
   */
  static final long NO_REVISION = 0;

  private final StorageSink sink;
  private final Optional<String> namespace;
  private final Map<String, Gap> gaps = new TreeMap<>();

  /** True from the commit until the session ends, which is while it speaks for the source. */
  private boolean inCharge;

  TypeGaps(StorageSink sink, Optional<String> namespace) {
    this.sink = sink;
    this.namespace = namespace;
  }

  /** Records a type's gap, or that it has none. */
  synchronized void set(String type, Optional<Gap> gap) {
    Gap before = gap.isPresent() ? gaps.put(type, gap.get()) : gaps.remove(type);
    if (inCharge && !Optional.ofNullable(before).equals(gap)) {
      shortfall().ifPresentOrElse(sink::behind, () -> sink.caughtUp(NO_REVISION));
    }
  }

  synchronized void commit(Reload reload, long revision) {
    shortfall()
        .ifPresentOrElse(why -> reload.commitBehind(revision, why), () -> reload.commit(revision));
    inCharge = true;
  }

  /** Leaves the source stale for good, whatever the types' threads go on to report. */
  synchronized void end(String why) {
    if (inCharge) {
      inCharge = false;
      sink.behind(why);
    }
  }

  private Optional<String> shortfall() {
    List<String> parts = new ArrayList<>();
    namespace.ifPresent(name -> parts.add("only the namespace " + name + " was read"));
    Map<String, StringJoiner> byHeading = new TreeMap<>();
    if (gaps.containsValue(Gap.OUT_OF_REACH)) {
      parts.add(Gap.OUT_OF_REACH.heading());
    }
    gaps.forEach(
        (type, gap) -> {
          if (!gap.equals(Gap.OUT_OF_REACH)) {
            byHeading
                .computeIfAbsent(
                    gap.heading(), heading -> new StringJoiner(", ", heading + ": ", ""))
                .add(type);
          }
        });
    byHeading.values().forEach(types -> parts.add(types.toString()));
    return parts.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", parts));
  }
}
