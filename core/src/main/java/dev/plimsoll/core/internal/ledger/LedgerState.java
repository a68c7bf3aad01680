package dev.plimsoll.core.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.Usage;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a store and their sums, with the rules that give the same result in whatever order
 * changes arrive. One thread at a time may use it, except that any may read {@link #byResource}.
 */
final class LedgerState {
  /** In place of a size: the key is deleted, or was never seen. */
  static final int GONE = -1;

  /** In place of a size: the key exists, but only a key set has told of it. */
  static final int UNSIZED = -2;

  /** Hears of each change that was not stale. */
  interface Observer {
    void changed(byte[] key, KeyPlace place, int valueBytes);
  }

  private final KeyTable keys;
  private final Floors floors = new Floors();
  private final Tombstones tombstones;
  private final Tallies tallies;
  private final @Nullable History history;
  private @Nullable Observer observer;
  private long revision;

  LedgerState(KeyLayout layout, boolean withHistory) {
    tallies = new Tallies(layout, withHistory);
    keys = new KeyTable(tallies);
    tombstones = new Tombstones(keys);
    history = withHistory ? new History(tallies) : null;
  }

  KeyTable keys() {
    return keys;
  }

  long revision() {
    return revision;
  }

  void observe(@Nullable Observer observer) {
    this.observer = observer;
  }

  /** Applies a put unless it is stale, and returns the size that the key had. */
  int put(byte[] key, int hash, int size, long at) {
    int address = keys.find(key, hash);
    int before = address == KeyTable.ABSENT ? GONE : keys.size(address);
    if ((address != KeyTable.ABSENT && at <= keys.revision(address))
        || (before == GONE && floors.settles(key, at))) {
      return before;
    }
    Tally tally;
    if (before >= 0 && history == null) {
      tally = keys.tally(address);
      keys.set(address, at, size);
      tally.resize((long) size - before);
    } else {
      tally = move(key, hash, address, size, at);
    }
    changed(key, tally, size, at);
    return before;
  }

  /** Applies a delete unless it is stale, and returns the size that the key had. */
  int delete(byte[] key, int hash, long at) {
    int address = keys.find(key, hash);
    int before = address == KeyTable.ABSENT ? GONE : keys.size(address);
    if (address != KeyTable.ABSENT && at <= keys.revision(address)) {
      return before;
    }
    if (before != GONE) {
      // A newer key set has the key, so it was created again, with a size we have yet to hear.
      int after = floors.listedSince(key, at) ? UNSIZED : GONE;
      changed(key, move(key, hash, address, after, at), 0, at);
    } else if (!floors.settles(key, at)) {
      address = address == KeyTable.ABSENT ? keys.add(key, hash, tallies.classify(key)) : address;
      keys.set(address, at, GONE);
      tombstones.add(address, at);
      revision = Math.max(revision, at);
    }
    return before;
  }

  private void changed(byte[] key, Tally tally, int size, long at) {
    revision = Math.max(revision, at);
    if (observer != null) {
      observer.changed(key, tally.place, size);
    }
  }

  /** Takes a key that exists, or is to exist, to a new state, and keeps the sums in step. */
  private Tally move(byte[] key, int hash, int address, int after, long at) {
    int before = address == KeyTable.ABSENT ? GONE : keys.size(address);
    if (address == KeyTable.ABSENT) {
      // The layout is foreign code: if it throws, nothing has changed yet.
      address = keys.add(key, hash, tallies.classify(key));
    }
    Tally tally = keys.tally(address);
    if (after == GONE) {
      tombstones.add(address, at);
    }
    if (history != null && before > 0) {
      history.add(key, tally, before);
    }
    keys.set(address, at, after);
    int objects = count(after != GONE) - count(before != GONE);
    tally.add(
        objects,
        count(after == UNSIZED) - count(before == UNSIZED),
        (long) objects * key.length,
        (long) Math.max(after, 0) - Math.max(before, 0),
        0);
    return tally;
  }

  private static int count(boolean counts) {
    return counts ? 1 : 0;
  }

  void reconcile(KeySet set) {
    long at = set.revision();
    byte[] prefix = set.prefix().getBytes(UTF_8);
    BitSet listed = new BitSet();
    for (String text : set.keys()) {
      byte[] key = text.getBytes(UTF_8);
      int hash = keys.hash(key);
      int address = keys.find(key, hash);
      if (address == KeyTable.ABSENT || keys.size(address) == GONE) {
        // The key was absent at this revision, so no older size can be its current one.
        long absentAt =
            Math.max(floors.of(key), address == KeyTable.ABSENT ? 0 : keys.revision(address));
        if (absentAt > at) {
          continue;
        }
        move(key, hash, address, UNSIZED, absentAt);
        address = keys.find(key, hash);
      }
      listed.set(address);
    }
    keys.forEach(
        address -> {
          if (!listed.get(address)
              && keys.size(address) != GONE
              && keys.revision(address) <= at
              && keys.keyStartsWith(address, prefix)) {
            byte[] key = keys.key(address);
            if (!floors.listedSince(key, at + 1)) {
              move(key, keys.hash(key), address, GONE, at);
            }
          }
        });
    floors.listed(prefix, at);
    revision = Math.max(revision, at);
    tombstones.sweep(this::isSettled);
  }

  void caughtUp(long at) {
    floors.caughtUp(at);
    revision = Math.max(revision, at);
    if (tombstones.areWorthSweeping(floors.caughtUp())) {
      tombstones.sweep(this::isSettled);
    }
  }

  private boolean isSettled(int address) {
    long deleted = keys.revision(address);
    return deleted <= floors.caughtUp() || floors.settles(keys.key(address), deleted);
  }

  Usage zero() {
    return Sums.zero(history != null);
  }

  Tallies.ByResource byResource() {
    return tallies.byResource;
  }

  Map<KeyPlace, Usage> byPlace() {
    return tallies.byPlace();
  }

  /** Returns a key's figures, if it has a value. */
  Optional<KeyFigures> find(byte[] key) {
    int address = keys.find(key, keys.hash(key));
    return address == KeyTable.ABSENT || keys.size(address) == GONE
        ? Optional.empty()
        : Optional.of(figuresAt(address, usageAt(address)));
  }

  private Usage usageAt(int address) {
    int size = keys.size(address);
    OptionalLong past =
        history == null ? OptionalLong.empty() : OptionalLong.of(history.of(keys.key(address)));
    return new Sums(1, count(size == UNSIZED), keys.keyLength(address), Math.max(size, 0), past);
  }

  private KeyFigures figuresAt(int address, Usage usage) {
    return new KeyFigures(
        keys.key(address),
        keys.tally(address).place,
        usage,
        keys.size(address) == UNSIZED ? 0 : keys.revision(address));
  }

  /**
   * Visits each key in the places that pass, be it live or only history.
   *
   * @param worthCopying spares copying out a live key whose figures already rule it out
   */
  void forEachKey(
      Predicate<KeyPlace> filter, Predicate<Usage> worthCopying, Consumer<KeyFigures> visitor) {
    keys.forEach(
        address -> {
          if (keys.size(address) != GONE && filter.test(keys.tally(address).place)) {
            Usage usage = usageAt(address);
            if (worthCopying.test(usage)) {
              visitor.accept(figuresAt(address, usage));
            }
          }
        });
    if (history != null) {
      history.forEach(
          past -> {
            int address = keys.find(past.bytes(), keys.hash(past.bytes()));
            if ((address == KeyTable.ABSENT || keys.size(address) == GONE)
                && filter.test(past.place())) {
              visitor.accept(past);
            }
          });
    }
  }
}
