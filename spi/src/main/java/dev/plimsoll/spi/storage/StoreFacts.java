package dev.plimsoll.spi.storage;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What a source knows of its store beyond the keys. Immutable. */
public final class StoreFacts {
  /** Nothing known. */
  public static final StoreFacts NONE =
      new StoreFacts(List.of(), OptionalLong.empty(), List.of(), false, Optional.empty());

  private final List<StoreMember> members;
  private final OptionalLong quotaBytes;
  private final List<String> otherAlarms;
  private final boolean estimated;
  private final Optional<Instant> measuredAt;

  private StoreFacts(
      List<StoreMember> members,
      OptionalLong quotaBytes,
      List<String> otherAlarms,
      boolean estimated,
      Optional<Instant> measuredAt) {
    this.members = members;
    this.quotaBytes = quotaBytes;
    this.otherAlarms = otherAlarms;
    this.estimated = estimated;
    this.measuredAt = measuredAt;
  }

  /** Returns a copy with these members. */
  public StoreFacts withMembers(List<StoreMember> members) {
    return new StoreFacts(List.copyOf(members), quotaBytes, otherAlarms, estimated, measuredAt);
  }

  /** Returns a copy with the size that no member may pass. */
  public StoreFacts withQuotaBytes(long bytes) {
    return new StoreFacts(members, OptionalLong.of(bytes), otherAlarms, estimated, measuredAt);
  }

  /** Returns a copy with alarms that belong to none of its members, such as a removed one's. */
  public StoreFacts withAlarms(List<String> raised) {
    return new StoreFacts(members, quotaBytes, List.copyOf(raised), estimated, measuredAt);
  }

  /** Returns a copy that says that the values' sizes were worked out, not read from the store. */
  public StoreFacts withEstimatedSizes() {
    return new StoreFacts(members, quotaBytes, otherAlarms, true, measuredAt);
  }

  /** Returns a copy with the time at which the members gave their sizes. */
  public StoreFacts withMeasuredAt(Instant time) {
    return new StoreFacts(members, quotaBytes, otherAlarms, estimated, Optional.of(time));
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
