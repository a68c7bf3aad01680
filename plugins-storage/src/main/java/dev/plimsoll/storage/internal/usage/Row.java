package dev.plimsoll.storage.internal.usage;

import dev.plimsoll.spi.storage.StorageActivity.Writes;
import dev.plimsoll.spi.storage.StoredKey;
import dev.plimsoll.spi.storage.Usage;
import java.util.OptionalLong;

/**
 * One group of keys, and what it takes up.
 *
 * @param listable whether one LIST request would return all of it
 * @param holders how many values its bytes are spread over; for a field, those that have it
 * @param revision when it was last written, if it is one key
 */
record Row(
    KeyGroup group,
    Usage usage,
    boolean listable,
    long holders,
    Writes writes,
    OptionalLong revision) {
  // kube-apiserver's list work estimator charges a seat for each 100 kB, and guesses an unknown
  // size.
  private static final long BYTES_PER_SEAT = 100_000;
  private static final long UNKNOWN_OBJECT_BYTES = 1_500_000;
  private static final long MOST_SEATS = 100;

  static Row of(KeyGroup group, Usage usage) {
    return new Row(
        group,
        usage,
        false,
        usage.objects() - usage.unsizedObjects(),
        Writes.NONE,
        OptionalLong.empty());
  }

  static Row of(StoredKey key) {
    return of(KeyGroup.ofKey(key.key(), key.place()), key.usage()).writtenAt(key.revision());
  }

  Row writtenAt(OptionalLong at) {
    return new Row(group, usage, listable, holders, writes, at);
  }

  Row withWrites(Writes recent) {
    return new Row(group, usage, listable, holders, recent, revision);
  }

  Row asOneList() {
    return new Row(group, usage, true, holders, writes, revision);
  }

  Row spreadOver(long values) {
    return new Row(group, usage, listable, values, writes, revision);
  }

  Row plus(Row other) {
    return of(group, Figures.sum(usage, other.usage)).spreadOver(holders + other.holders);
  }

  OptionalLong averageBytes() {
    return holders == 0 ? OptionalLong.empty() : OptionalLong.of(usage.valueBytes() / holders);
  }

  /** Returns the seats that API Priority and Fairness charges to list all of it from etcd. */
  OptionalLong listSeats(int levelCap) {
    long bytes = usage.objects() * averageBytes().orElse(UNKNOWN_OBJECT_BYTES);
    long seats = (bytes + BYTES_PER_SEAT - 1) / BYTES_PER_SEAT;
    return listable
        ? OptionalLong.of(Math.max(1, Math.min(Math.min(MOST_SEATS, levelCap), seats)))
        : OptionalLong.empty();
  }
}
