package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;

/** One place's sums. Records refer to it by number. Not thread-safe. */
final class Tally {
  final int number;
  final KeyPlace place;
  final Counters resource;

  /** The start of the place's first key. A record leaves out what its key shares with this. */
  final byte[] stem;

  /** How many records refer to it, be they of live keys, deleted ones or history. */
  int records;

  private long objects;
  private long unsized;
  private long keyBytes;
  private long valueBytes;
  private long historyBytes;

  Tally(int number, KeyPlace place, Counters resource, byte[] stem) {
    this.number = number;
    this.place = place;
    this.resource = resource;
    this.stem = stem;
  }

  void resize(long valueChange) {
    valueBytes += valueChange;
    resource.resize(valueChange);
  }

  void add(
      int objectChange, int unsizedChange, long keyChange, long valueChange, long historyChange) {
    objects += objectChange;
    unsized += unsizedChange;
    keyBytes += keyChange;
    valueBytes += valueChange;
    historyBytes += historyChange;
    resource.add(objectChange, unsizedChange, keyChange, valueChange, historyChange);
  }

  boolean isEmpty() {
    return objects == 0 && historyBytes == 0;
  }

  Usage read(boolean withHistory) {
    return Sums.of(objects, unsized, keyBytes, valueBytes, withHistory, historyBytes);
  }
}
