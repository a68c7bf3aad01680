package dev.plimsoll.spi.storage;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What a source knows of its store beyond the keys. Immutable. */
public final class StoreFacts {
  /** Nothing known. */
  public static final StoreFacts NONE = new StoreFacts();

  // These are set only on a fresh copy, before anybody else has seen it.
  private List<StoreMember> members = List.of();
  private OptionalLong quotaBytes = OptionalLong.empty();
  private List<String> otherAlarms = List.of();
  private boolean knowsAlarms = true;
  private boolean estimated;
  private Optional<Instant> measuredAt = Optional.empty();

  private StoreFacts() {}

  private StoreFacts with(Consumer<StoreFacts> change) {
    StoreFacts copy = new StoreFacts();
    copy.members = members;
    copy.quotaBytes = quotaBytes;
    copy.otherAlarms = otherAlarms;
    copy.knowsAlarms = knowsAlarms;
    copy.estimated = estimated;
    copy.measuredAt = measuredAt;
    change.accept(copy);
    return copy;
  }

  /** Returns a copy with these members. */
  public StoreFacts withMembers(List<StoreMember> members) {
    return with(copy -> copy.members = List.copyOf(members));
  }

  /** Returns a copy with the size that no member may pass. */
  public StoreFacts withQuotaBytes(long bytes) {
    return with(copy -> copy.quotaBytes = OptionalLong.of(bytes));
  }

  /** Returns a copy with alarms that belong to none of its members, such as a removed one's. */
  public StoreFacts withAlarms(List<String> raised) {
    return with(copy -> copy.otherAlarms = List.copyOf(raised));
  }

  /** Returns a copy that says that alarms may be raised of which the source cannot learn. */
  public StoreFacts withUnknownAlarms() {
    return with(copy -> copy.knowsAlarms = false);
  }

  /** Returns a copy that says that the values' sizes were worked out, not read from the store. */
  public StoreFacts withEstimatedSizes() {
    return with(copy -> copy.estimated = true);
  }

  /** Returns a copy with the time at which the members gave their sizes. */
  public StoreFacts withMeasuredAt(Instant time) {
    return with(copy -> copy.measuredAt = Optional.of(time));
  }

  /** Returns whether {@link #alarms} is sure to have every alarm that is raised. */
  public boolean knowsAlarms() {
    return knowsAlarms;
  }

  /** Returns whether the values' sizes were worked out, and not read from the store. */
  public boolean hasEstimatedSizes() {
    return estimated;
  }

  /** Returns when the members gave their sizes, if the store is a live one. */
  public Optional<Instant> measuredAt() {
    return measuredAt;
  }

  /** Returns the members, each of which holds a copy of the store. */
  public List<StoreMember> members() {
    return members;
  }

  /** Returns the size that no member may pass. */
  public OptionalLong quotaBytes() {
    return quotaBytes;
  }

  /** Returns every alarm that is raised, sorted. */
  public List<String> alarms() {
    return Stream.concat(
            otherAlarms.stream(), members.stream().flatMap(member -> member.alarms().stream()))
        .distinct()
        .sorted()
        .toList();
  }

  /** Returns the quota less the size of the largest member, but no less than 0. */
  public OptionalLong headroomBytes() {
    OptionalLong largest =
        members.stream().flatMapToLong(member -> member.sizeBytes().stream()).max();
    return quotaBytes.isPresent() && largest.isPresent()
        ? OptionalLong.of(Math.max(0, quotaBytes.getAsLong() - largest.getAsLong()))
        : OptionalLong.empty();
  }
}
