package dev.plimsoll.etcd.internal.snapshot;

import com.google.protobuf.ByteString;
import dev.plimsoll.formats.internal.Bytes;
import dev.plimsoll.formats.internal.StoredValueDecoder;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.internal.FileErrors;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoredValue;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Reads the current values in etcd's file. The file is in the order of revisions, so only its end
 * shows which value of a key is the last. A walk notes where those lie, and then they are read one
 * at a time. Memory grows with the number of wanted keys, and not with their values.
 */
final class SnapshotValues {
  /** Far above etcd's default limit of 1.5 MiB, and within what a small heap can bear. */
  private static final int LARGEST_VALUE = 64 << 20;

  private record Location(long at, int bytes, long revision) {}

  private SnapshotValues() {}

  static void read(
      Path path,
      KeyLayout layout,
      Predicate<KeyPlace> wanted,
      Projection fields,
      Consumer<StoredValue> visitor) {
    // Opening a pipe would wait for a writer.
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_INPUT, path + " is not a regular file");
    }
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      FileWindow file = new FileWindow(channel);
      BoltMeta meta = BoltMeta.read(file, channel.size());
      StoredValueDecoder decoder = new StoredValueDecoder(fields);
      for (Map.Entry<ByteString, Location> entry :
          locate(file, meta, key -> wanted.test(layout.place(key))).entrySet()) {
        byte[] key = entry.getKey().toByteArray();
        Location value = entry.getValue();
        if (value.bytes > LARGEST_VALUE) {
          throw new InvalidDatabaseException(
              "has a value above the limit of " + (LARGEST_VALUE >> 20) + " MiB");
        }
        visitor.accept(
            decoder.decode(
                key,
                layout.place(key),
                Bytes.of(file.bytes(value.at, value.bytes)),
                value.revision));
      }
      if (!BoltMeta.read(new FileWindow(channel), channel.size()).equals(meta)) {
        throw new InvalidDatabaseException(
            "was changed while its values were read; for a running member, use etcdctl snapshot"
                + " save");
      }
    } catch (InvalidDatabaseException e) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_INPUT, path + " " + e.getMessage(), e);
    } catch (IOException e) {
      throw FileErrors.cannotRead(path.toString(), e);
    }
  }

  /** Returns where the value of each wanted key that exists is, in the order of their revisions. */
  private static Map<ByteString, Location> locate(
      FileWindow file, BoltMeta meta, Predicate<byte[]> wanted) throws IOException {
    BoltFile bolt = new BoltFile(file, meta);
    BoltFile.Bucket keys = bolt.buckets().get("key");
    if (keys == null) {
      throw InvalidDatabaseException.corrupt("it has no key bucket");
    }
    Map<ByteString, Location> current = new LinkedHashMap<>();
    bolt.walk(
        keys,
        (revision, at, length) -> {
          // Restoring with --bump-revision leaves an entry that is a revision and nothing else.
          if (length == 0) {
            return;
          }
          StoredRevision entry = StoredRevision.read(file, at, length);
          if (wanted.test(entry.key)) {
            ByteString key = ByteString.copyFrom(entry.key);
            current.remove(key);
            boolean deleted = revision.length > Replay.REVISION_BYTES;
            if (!deleted) {
              current.put(key, new Location(entry.valueAt, entry.valueBytes, entry.modRevision));
            }
          }
        });
    return current;
  }
}
