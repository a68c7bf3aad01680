package dev.plimsoll.etcd.internal.snapshot;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.plimsoll.etcd.internal.Alarms;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.toolkit.Threads;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAccumulator;

/** Reads the changes in an etcd snapshot, or in a member's database. */
public final class EtcdDatabase {
  /**
   * What was read.
   *
   * @param member the file's size and alarms, unless an earlier revision than its last was read
   * @param caveat why the file may once have held a later state than this one
   */
  record Contents(
      long revision, BoltMeta meta, Optional<StoreMember> member, Optional<String> caveat) {}

  private final DatabaseFile database;
  private final FileWindow file;
  private final String name;
  private final Optional<Long> upTo;
  private final RevisionVisitor history;

  private EtcdDatabase(DatabaseFile database, Optional<Long> upTo, RevisionVisitor history) {
    this.database = database;
    this.file = new FileWindow(database);
    this.name = database.name();
    this.upTo = upTo;
    this.history = history;
  }

  /** Feeds every change to a reload, and returns the revision to commit it at. */
  public static long replay(DatabaseFile database, Reload reload) {
    return read(database, Optional.empty(), RevisionVisitor.into(reload)).revision();
  }

  /**
   * Passes on every change up to a revision, or up to the last.
   *
   * @throws PlimsollException if the file is not a whole and valid database with that revision
   */
  static Contents read(DatabaseFile database, Optional<Long> upTo, RevisionVisitor history) {
    try {
      return new EtcdDatabase(database, upTo, history).read();
    } catch (IOException e) {
      throw database.failure(e);
    }
  }

  /** Like {@link #read}, but checks neither the checksum nor the sequence of changes again. */
  static Contents reread(DatabaseFile database, Optional<Long> upTo, RevisionVisitor history) {
    try {
      EtcdDatabase reader = new EtcdDatabase(database, upTo, history);
      return reader.walk(BoltMeta.read(reader.file, database.size()), false);
    } catch (IOException e) {
      throw database.failure(e);
    }
  }

  private Contents read() throws IOException {
    long size = database.size();
    BoltMeta meta = BoltMeta.read(file, size);
    if (size < meta.sizeBytes()) {
      throw new InvalidDatabaseException(
          "is truncated: it has " + size + " of " + meta.sizeBytes() + " bytes");
    }
    if (!Checksum.isPlausibleSize(size)) {
      throw new InvalidDatabaseException(
          "is truncated or has been added to: it ends in neither a page nor a checksum");
    }
    return Checksum.isPresent(size) ? readVerified(meta, size) : readUnverified(meta);
  }

  private Contents readVerified(BoltMeta meta, long size) throws IOException {
    try (Threads hasher = Threads.single("etcd", "etcd-checksum")) {
      Future<Boolean> matches = hasher.submit(() -> Checksum.matches(database, size));
      Contents contents = walk(meta, false);
      if (!Threads.resultOf(matches)) {
        throw InvalidDatabaseException.corrupt("its SHA-256 checksum does not match");
      }
      return contents;
    }
  }

  private Contents readUnverified(BoltMeta meta) throws IOException {
    try {
      return walk(meta, true);
    } catch (InvalidDatabaseException e) {
      if (BoltMeta.read(new FileWindow(database), database.size()).equals(meta)) {
        throw e;
      }
      throw new InvalidDatabaseException(
          "was changed while it was read; for a running member, use --history or etcdctl snapshot"
              + " save");
    }
  }

  private Contents walk(BoltMeta meta, boolean checkSequence) throws IOException {
    BoltFile bolt = new BoltFile(file, meta);
    Map<String, BoltFile.Bucket> buckets = bolt.buckets();
    BoltFile.Bucket keyBucket = buckets.remove("key");
    if (keyBucket == null || !buckets.containsKey("meta")) {
      throw new InvalidDatabaseException(
          "is corrupt, or is a bbolt database that is not etcd's: it has no key and meta buckets");
    }

    Map<String, Long> compactions = new HashMap<>();
    Set<String> alarms = new TreeSet<>();
    for (Map.Entry<String, BoltFile.Bucket> bucket : buckets.entrySet()) {
      bolt.walk(
          bucket.getValue(),
          (key, at, length) -> {
            if (bucket.getKey().equals("meta") && length == Replay.REVISION_BYTES) {
              compactions.put(new String(key, ISO_8859_1), Long.reverseBytes(file.i64(at)));
            } else if (bucket.getKey().equals("alarm")) {
              // The key is an AlarmMember, whose last field is the kind of alarm.
              alarms.add(Alarms.nameOf(key[key.length - 1]));
            }
          });
    }

    Replay replay =
        new Replay(
            file,
            history,
            upTo.orElse(Long.MAX_VALUE),
            checkSequence,
            compactions.getOrDefault("finishedCompactRev", 0L),
            compactions.getOrDefault("scheduledCompactRev", 0L));
    if (upTo.isPresent() && upTo.get() < replay.oldestRevision()) {
      throw lacksRevision("it was compacted; the oldest is " + replay.oldestRevision());
    }
    bolt.walk(
        keyBucket,
        (key, at, length) -> {
          replay.entry(key, at, length);
          history.progress(bolt.bytesInUse(), meta.sizeBytes());
        });
    long revision = upTo.orElse(replay.revision());
    if (revision > replay.revision()) {
      throw lacksRevision("the newest is " + replay.revision());
    }
    if (revision < replay.revision()) {
      return new Contents(revision, meta, Optional.empty(), Optional.empty());
    }
    return new Contents(
        revision,
        meta,
        Optional.of(
            StoreMember.at(name)
                .withSize(meta.sizeBytes(), bolt.bytesInUse())
                .withAlarms(List.copyOf(alarms))),
        checkSequence ? caveat(meta, bolt, revision) : Optional.empty());
  }

  private PlimsollException lacksRevision(String why) {
    return new PlimsollException(
        INVALID_INPUT, name + " has no revision " + upTo.orElseThrow() + ": " + why);
  }

  private Optional<String> caveat(BoltMeta meta, BoltFile bolt, long revision) throws IOException {
    if (!meta.bothAreValid()) {
      return Optional.of(
          "one of the two headers of "
              + name
              + " is damaged, so its last transaction may be missing");
    }
    LongAccumulator newest = new LongAccumulator(Math::max, revision);
    bolt.forEachUnreachableLeaf(key -> newest.accumulate(Replay.revisionOf(key)));
    return newest.get() == revision
        ? Optional.empty()
        : Optional.of(
            "%s ends at revision %d but has loose pages up to %d: it is in use, was cut off in mid-write, or is damaged"
                .formatted(name, revision, newest.get()));
  }
}
