package dev.plimsoll.etcd.internal.advice;

import static java.util.Comparator.comparing;

import dev.plimsoll.etcd.internal.Alarms;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.spi.storage.Usage;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** The advice for one etcd at one instant, in the order in which to follow it. */
public final class MaintenanceAdvisor {
  // Space is worth reclaiming when it is this much of the database, and no less than a MiB.
  private static final double WORTHWHILE_SHARE = 0.2;
  private static final double WORTHWHILE_SHARE_WHEN_NEARLY_FULL = 0.05;
  private static final long WORTHWHILE_BYTES = 1 << 20;
  private static final double NEARLY_FULL_SHARE_OF_QUOTA = 0.8;

  // An entry in the database is about this much larger than its key and value.
  private static final int ENTRY_OVERHEAD_BYTES = 64;

  // bbolt allocates whole pages and leaves part of each empty. Without any history, the bytes in
  // use are therefore usually a little more than the entries' own, and may be twice as many.
  private static final double USUAL_PAGE_OVERHEAD = 1.25;
  private static final double MOST_PAGE_OVERHEAD = 2;

  private static final String LONG_TIMEOUT = " --command-timeout=5m";

  private final long revision;
  private final Usage totals;
  private final StoreFacts facts;
  private final Etcdctl etcdctl;
  private final boolean live;

  /** If not {@code live}, the one member is a file, which has no address. */
  public MaintenanceAdvisor(
      long revision, Usage totals, StoreFacts facts, Etcdctl etcdctl, boolean live) {
    this.revision = revision;
    this.totals = totals;
    this.facts = facts;
    this.etcdctl = etcdctl;
    this.live = live;
  }

  /**
   * Returns the advice.
   *
   * @param alarmsFailure why the alarms could not be listed, if they could not
   * @param compactedRevision a revision before which nothing is retained, or 0 if none is known
   */
  public List<Advice> advice(Optional<String> alarmsFailure, long compactedRevision) {
    Optional<Advice> compact = revision == compactedRevision ? Optional.empty() : compact();
    return Stream.of(
            alarmsFailure.map(this::alarmsUnknown),
            corrupt(),
            reduceData(),
            compact,
            defragment(compact.isPresent()),
            disarm())
        .flatMap(Optional::stream)
        .toList();
  }

  private Advice alarmsUnknown(String why) {
    return withCommand(
        "AlarmsUnknown",
        "The alarms could not be listed, so any that are shown are the last known ones: "
            + why
            + ".",
        "alarm list");
  }

  private Optional<Advice> corrupt() {
    return when(
        facts.alarms().contains(Alarms.CORRUPT),
        "Corrupt",
        "A member's data differs from its peers'. Replace that member, or restore a snapshot,"
            + " before disarming.",
        "alarm list");
  }

  private Optional<Advice> reduceData() {
    return isNearQuota(liveBytes())
        ? Optional.of(
            Advice.of(
                "ReduceData",
                "Live objects alone fill most of the quota, so maintenance will gain little."
                    + " Raise etcd's --quota-backend-bytes, or delete from the largest rows.",
                List.of()))
        : Optional.empty();
  }

  private Optional<Advice> compact() {
    String arguments = "compact " + revision + " --physical" + LONG_TIMEOUT;
    String cost =
        " Compacting frees it for reuse; clients that watch from older revisions then list again.";
    OptionalLong history = totals.historyBytes();
    if (history.isPresent()) {
      boolean helps = isWorthwhile(history.getAsLong()) || (needsRoom() && history.getAsLong() > 0);
      return when(
              helps,
              "Compact",
              "Old revisions take up "
                  + percentOfSize(history.getAsLong())
                  + " of the database."
                  + cost,
              arguments)
          .map(advice -> advice.withReclaimableBytes(history.getAsLong()));
    }
    // Each revision after the first has made one key, so none has replaced or deleted a value.
    if (revision - 1 == totals.objects()) {
      return Optional.empty();
    }
    long inUse = largest(StoreMember::inUseBytes);
    if (needsRoom() || isWorthwhile(inUse - (long) (MOST_PAGE_OVERHEAD * liveBytes()))) {
      return Optional.of(
          withCommand(
              "Compact",
              "More is in use than live objects take up, probably by old revisions (--history"
                  + " measures them)."
                  + cost,
              arguments));
    }
    return when(
        isWorthwhile(inUse - (long) ((isNearlyFull() ? 1 : USUAL_PAGE_OVERHEAD) * liveBytes())),
        "Compact",
        "Up to "
            + percentOfSize(inUse - liveBytes())
            + " of the database is old revisions, though part of that may be half-empty pages. Run"
            + " with --history first, which measures them."
            + cost,
        arguments);
  }

  private Optional<Advice> defragment(boolean afterCompacting) {
    boolean all = needsRoom() || (afterCompacting && isNearlyFull());
    List<StoreMember> members =
        facts.members().stream()
            .filter(
                member ->
                    member.freeBytes().isPresent()
                        && (all || isWorthwhile(member.freeBytes().getAsLong())))
            .sorted(comparing(member -> member.leader().orElse(false)))
            .toList();
    if (members.isEmpty()) {
      return Optional.empty();
    }
    long free = largest(StoreMember::freeBytes);
    String message =
        "Free pages take up "
            + percentOfSize(free)
            + " of the database"
            + (afterCompacting ? ", and more after compacting." : ".")
            + " They count against the quota until defragmented. A member pauses meanwhile, so do"
            + " one at a time, the leader last.";
    List<String> commands =
        members.stream()
            .map(member -> etcdctl.command(address(member), "defrag" + LONG_TIMEOUT))
            .toList();
    return Optional.of(Advice.of("Defragment", message, commands).withReclaimableBytes(free));
  }

  private Optional<Advice> disarm() {
    return when(
        isOutOfSpace(),
        "Disarm",
        "etcd refuses writes until the NOSPACE alarm is cleared. Clear it once every member is"
            + " under the quota.",
        "alarm disarm");
  }

  private Optional<Advice> when(boolean applies, String code, String message, String arguments) {
    return applies ? Optional.of(withCommand(code, message, arguments)) : Optional.empty();
  }

  /** Returns advice with one command, which is addressed to a member that answered. */
  private Advice withCommand(String code, String message, String arguments) {
    Optional<String> endpoint =
        facts.members().stream()
            .filter(member -> member.sizeBytes().isPresent())
            .findFirst()
            .flatMap(this::address);
    return Advice.of(code, message, List.of(etcdctl.command(endpoint, arguments)));
  }

  private Optional<String> address(StoreMember member) {
    return live ? Optional.of(member.endpoint()) : Optional.empty();
  }

  private long liveBytes() {
    return totals.keyBytes() + totals.valueBytes() + ENTRY_OVERHEAD_BYTES * totals.objects();
  }

  private boolean isWorthwhile(long bytes) {
    double share = isNearlyFull() ? WORTHWHILE_SHARE_WHEN_NEARLY_FULL : WORTHWHILE_SHARE;
    return bytes >= WORTHWHILE_BYTES && bytes >= share * largest(StoreMember::sizeBytes);
  }

  private boolean isOutOfSpace() {
    return facts.alarms().contains(Alarms.NOSPACE);
  }

  /** The alarm outlasts its cause, so once there is room again only disarming is left to do. */
  private boolean needsRoom() {
    return isOutOfSpace() && isNearlyFull();
  }

  private boolean isNearlyFull() {
    return facts.quotaBytes().isEmpty()
        ? isOutOfSpace()
        : isNearQuota(largest(StoreMember::sizeBytes));
  }

  private boolean isNearQuota(long bytes) {
    return facts.quotaBytes().stream()
        .anyMatch(quota -> bytes >= NEARLY_FULL_SHARE_OF_QUOTA * quota);
  }

  private String percentOfSize(long bytes) {
    return 100 * bytes / Math.max(1, largest(StoreMember::sizeBytes)) + "%";
  }

  private long largest(Function<StoreMember, OptionalLong> figure) {
    return facts.members().stream().map(figure).flatMapToLong(OptionalLong::stream).max().orElse(0);
  }
}
