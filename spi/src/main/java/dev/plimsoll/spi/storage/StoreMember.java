package dev.plimsoll.spi.storage;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** One copy of a store: a server, or a file. Immutable. */
public final class StoreMember {
  private final String endpoint;
  private final Optional<Boolean> leader;
  private final OptionalLong sizeBytes;
  private final OptionalLong inUseBytes;
  private final List<String> alarms;

  private StoreMember(
      String endpoint,
      Optional<Boolean> leader,
      OptionalLong sizeBytes,
      OptionalLong inUseBytes,
      List<String> alarms) {
    this.endpoint = endpoint;
    this.leader = leader;
    this.sizeBytes = sizeBytes;
    this.inUseBytes = inUseBytes;
    this.alarms = alarms;
  }

  /** Returns a member of which only the address, or the file's name, is known. */
  public static StoreMember at(String endpoint) {
    return new StoreMember(
        endpoint, Optional.empty(), OptionalLong.empty(), OptionalLong.empty(), List.of());
  }

  /** Returns a copy that is known to lead, or known not to. */
  public StoreMember withLeader(boolean leads) {
    return new StoreMember(endpoint, Optional.of(leads), sizeBytes, inUseBytes, alarms);
  }

  /** Returns a copy with the size of its database, and how much of that is not free space. */
  public StoreMember withSize(long bytes, long inUse) {
    return new StoreMember(
        endpoint, leader, OptionalLong.of(bytes), OptionalLong.of(inUse), alarms);
  }

  /** Returns a copy with the size of its database, of which the free space is not known. */
  public StoreMember withSize(long bytes) {
    return new StoreMember(endpoint, leader, OptionalLong.of(bytes), OptionalLong.empty(), alarms);
  }

  /** Returns a copy with these alarms, such as {@code NOSPACE}. */
  public StoreMember withAlarms(List<String> raised) {
    return new StoreMember(endpoint, leader, sizeBytes, inUseBytes, List.copyOf(raised));
  }

  /** Returns its address, or the file's name. */
  public String endpoint() {
    return endpoint;
  }

  /** Returns whether it leads the others. */
  public Optional<Boolean> leader() {
    return leader;
  }

  /** Returns the size of its database, which is what counts against the quota. */
  public OptionalLong sizeBytes() {
    return sizeBytes;
  }

  /** Returns the size less free space. */
  public OptionalLong inUseBytes() {
    return inUseBytes;
  }

  /** Returns the space inside the database that is free for reuse. */
  public OptionalLong freeBytes() {
    return inUseBytes.isPresent()
        ? OptionalLong.of(sizeBytes.getAsLong() - inUseBytes.getAsLong())
        : OptionalLong.empty();
  }

  /** Returns the alarms raised on it. */
  public List<String> alarms() {
    return alarms;
  }
}
