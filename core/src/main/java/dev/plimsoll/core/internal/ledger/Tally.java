package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;

/** One place's sums. Records refer to it by number. Not thread-safe. */
final class Tally {
  final int number;
  final KeyPlace place;
  final Counters resource;
  private long objects;
  private long unsized;
  private long keyBytes;
  private long valueBytes;
  private long historyBytes;

  Tally(int number, KeyPlace place, Counters resource) {
    this.number = number;
    this.place = place;
    this.resource = resource;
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
