package dev.plimsoll.etcd.internal.snapshot;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.plimsoll.etcd.internal.Alarms;
import dev.plimsoll.etcd.internal.Worker;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.internal.FileErrors;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StoreMember;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAccumulator;

/** Reads an etcd snapshot, or a member's database, into a ledger. */
public final class EtcdDatabase {
  /**
   * What was read, ready to be committed.
   *
   * @param caveat why the file may once have held a later state than this one
   */
  public record Contents(long revision, StoreMember member, Optional<String> caveat) {}

  private final FileChannel channel;
  private final FileWindow file;
  private final String name;
  private final Reload reload;

  private EtcdDatabase(FileChannel channel, String name, Reload reload) {
    this.channel = channel;
    this.file = new FileWindow(channel);
    this.name = name;
    this.reload = reload;
  }

  /**
   * Feeds every revision to the reload, and leaves the commit to the caller.
   *
   * @throws PlimsollException if the file is not a whole and valid database
   */
  public static Contents read(FileChannel channel, String name, Reload reload) {
    try {
      return new EtcdDatabase(channel, name, reload).read();
    } catch (InvalidDatabaseException e) {
      throw new PlimsollException(INVALID_INPUT, name + " " + e.getMessage(), e);
    } catch (IOException e) {
      throw FileErrors.cannotRead(name, e);
    }
  }

  private Contents read() throws IOException {
    long size = channel.size();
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
    try (Worker hasher = new Worker("etcd-checksum")) {
      Future<Boolean> matches = hasher.submit(() -> Checksum.matches(channel, size));
      Contents contents = walk(meta, false);
      if (!Worker.join(matches)) {
        throw InvalidDatabaseException.corrupt("its SHA-256 checksum does not match");
      }
      return contents;
    }
  }

  private Contents readUnverified(BoltMeta meta) throws IOException {
    try {
      return walk(meta, true);
    } catch (InvalidDatabaseException e) {
      if (BoltMeta.read(new FileWindow(channel), channel.size()).equals(meta)) {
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
            reload,
            checkSequence,
            compactions.getOrDefault("finishedCompactRev", 0L),
            compactions.getOrDefault("scheduledCompactRev", 0L));
    bolt.walk(
        keyBucket,
        (key, at, length) -> {
          replay.entry(key, at, length);
          reload.progress(bolt.bytesInUse(), meta.sizeBytes());
        });
    return new Contents(
        replay.revision(),
        StoreMember.at(name)
            .withSize(meta.sizeBytes(), bolt.bytesInUse())
            .withAlarms(List.copyOf(alarms)),
        checkSequence ? caveat(meta, bolt, replay.revision()) : Optional.empty());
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
