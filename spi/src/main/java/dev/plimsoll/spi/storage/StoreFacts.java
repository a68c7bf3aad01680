package dev.plimsoll.spi.storage;

import java.util.List;
import java.util.OptionalLong;

/** What a source knows of its store beyond the keys. Immutable. */
public final class StoreFacts {
  /** Nothing known. */
  public static final StoreFacts NONE = new StoreFacts(List.of(), OptionalLong.empty());

  private final List<StoreMember> members;
  private final OptionalLong quotaBytes;

  private StoreFacts(List<StoreMember> members, OptionalLong quotaBytes) {
    this.members = members;
    this.quotaBytes = quotaBytes;
  }

  /** Returns a copy with these members. */
  public StoreFacts withMembers(List<StoreMember> members) {
    return new StoreFacts(List.copyOf(members), quotaBytes);
  }

  /** Returns a copy with the size that no member may pass. */
  public StoreFacts withQuotaBytes(long bytes) {
    return new StoreFacts(members, OptionalLong.of(bytes));
  }

  /** Returns the members, each of which holds a copy of the store. */
  public List<StoreMember> members() {
    return members;
  }

  /** Returns the size that no member may pass. */
  public OptionalLong quotaBytes() {
    return quotaBytes;
  }

  /** Returns the alarms raised on any member, sorted. */
  public List<String> alarms() {
    return members.stream()
        .flatMap(member -> member.alarms().stream())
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
