package dev.plimsoll.etcd.internal.snapshot;

import com.google.protobuf.ByteString;
import dev.plimsoll.formats.codec.Bytes;
import dev.plimsoll.formats.codec.StoredValueDecoder;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoredValue;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Where each key's value lies in a database. The file is in the order of revisions, so only its end
 * shows which value of a key is the last. One walk notes the places, and values are then read one
 * at a time. Memory grows with the number of keys, and not with their values. Not thread-safe.
 */
final class ValueIndex {
  /** Far above etcd's default limit of 1.5 MiB, and within what a small heap can bear. */
  private static final int LARGEST_VALUE = 64 << 20;

  /** One key's value. */
  record Entry(ByteString key, KeyPlace place, long at, int bytes, long revision) {}

  private final DatabaseFile file;
  private final FileWindow window;
  private final EtcdDatabase.Contents contents;
  private final List<Entry> entries;

  private ValueIndex(DatabaseFile file, EtcdDatabase.Contents contents, Locator locator) {
    this.file = file;
    window = new FileWindow(file);
    this.contents = contents;
    entries = List.copyOf(locator.current.values());
  }

  /** Indexes every key, and checks the whole file on the way. */
  static ValueIndex of(Snapshot snapshot) {
    DatabaseFile file = snapshot.file();
    Locator locator = new Locator(snapshot.layout(), place -> true);
    return new ValueIndex(file, EtcdDatabase.read(file, snapshot.revision(), locator), locator);
  }

  /** Indexes some keys of a file that has already been checked. */
  static ValueIndex ofChecked(Snapshot snapshot, Predicate<KeyPlace> wanted) {
    DatabaseFile file = snapshot.file();
    Locator locator = new Locator(snapshot.layout(), wanted);
    return new ValueIndex(file, EtcdDatabase.reread(file, snapshot.revision(), locator), locator);
  }

  String name() {
    return file.name();
  }

  /** Returns why the file may once have held a later state. */
  Optional<String> caveat() {
    return contents.caveat();
  }

  /** Returns the values in the order in which they were written. */
  List<Entry> entries() {
    return entries;
  }

  /** Reads and decodes values, and then makes sure that the file is still the one indexed. */
  void read(List<Entry> wanted, StoredValueDecoder decoder, Consumer<StoredValue> visitor) {
    try {
      byte[] reused = {};
      for (Entry entry : wanted) {
        if (entry.bytes > LARGEST_VALUE) {
          throw new InvalidDatabaseException(
              "has a value above the limit of " + (LARGEST_VALUE >> 20) + " MiB");
        }
        if (reused.length < entry.bytes) {
          reused = new byte[entry.bytes];
        }
        window.copy(entry.at, entry.bytes, reused);
        Bytes value = Bytes.of(reused, entry.bytes);
        visitor.accept(decoder.decode(entry.key.toByteArray(), entry.place, value, entry.revision));
      }
      window.forget();
      if (!BoltMeta.read(window, file.size()).equals(contents.meta())) {
        throw new InvalidDatabaseException(
            "was changed while its values were read; for a running member, use etcdctl snapshot"
                + " save");
      }
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  private static final class Locator implements RevisionVisitor {
    private final KeyLayout layout;
    private final Predicate<KeyPlace> wanted;
    private final Map<ByteString, Entry> current = new LinkedHashMap<>();

    Locator(KeyLayout layout, Predicate<KeyPlace> wanted) {
      this.layout = layout;
      this.wanted = wanted;
    }

    @Override
    public boolean put(StoredRevision write) {
      KeyPlace place = layout.place(write.key);
      if (!wanted.test(place)) {
        return false;
      }
      ByteString key = ByteString.copyFrom(write.key);
      // Removing it first moves it to the end of the order.
      boolean existed = current.remove(key) != null;
      current.put(key, new Entry(key, place, write.valueAt, write.valueBytes, write.modRevision));
      return existed;
    }

    @Override
    public boolean delete(byte[] key, long revision) {
      return current.remove(ByteString.copyFrom(key)) != null;
    }
  }
}
