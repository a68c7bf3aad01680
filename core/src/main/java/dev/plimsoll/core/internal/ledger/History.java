package dev.plimsoll.core.internal.ledger;

import java.util.OptionalLong;
import java.util.function.Consumer;

/** The bytes of each key's superseded and deleted values. */
final class History {
  // This reuses the ledger's table, and keeps each key's bytes of history in its revision field.
  private final KeyTable table;

  History(Tallies tallies) {
    table = new KeyTable(tallies);
  }

  void add(byte[] key, Tally tally, int bytes) {
    int hash = table.hash(key);
    int address = table.find(key, hash);
    if (address == KeyTable.ABSENT) {
      address = table.add(key, hash, tally);
    }
    table.set(address, table.revision(address) + bytes, 0);
    tally.add(0, 0, 0, 0, bytes);
  }

  long of(byte[] key) {
    int address = table.find(key, table.hash(key));
    return address == KeyTable.ABSENT ? 0 : table.revision(address);
  }

  /** Visits each key, with its history as its only figure. */
  void forEach(Consumer<KeyFigures> visitor) {
    table.forEach(
        address ->
            visitor.accept(
                new KeyFigures(
                    table.key(address),
                    table.tally(address).place,
                    new Sums(0, 0, 0, 0, OptionalLong.of(table.revision(address))),
                    0)));
  }
}
