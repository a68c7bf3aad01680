package dev.plimsoll.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.KeySource;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StoreFacts;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The plainest ledger: each key's size. A key source is asked whenever a change is awaited. */
final class StorageRecording extends Recording<Integer> implements StorageSink {
  /** The size of a key that is known only from a key set. */
  private static final int UNSIZED = -1;

  private static final int DELETED = -2;

  private record Entry(int size, long revision) {}

  private final List<StoreFacts> facts = new CopyOnWriteArrayList<>(List.of(StoreFacts.NONE));
  private final Map<String, KeySource> keySources = new ConcurrentHashMap<>();
  private Map<String, Entry> entries = new HashMap<>();

  StorageRecording(Duration patience) {
    super(patience);
  }

  List<StoreFacts> facts() {
    return facts;
  }

  @Override
  synchronized Map<String, Integer> picture() {
    Map<String, Integer> sizes = new TreeMap<>();
    entries.forEach((key, entry) -> sizes.put(key, entry.size));
    sizes.values().removeIf(size -> size == DELETED);
    return sizes;
  }

  @Override
  void poll() {
    for (KeySource source : keySources.values()) {
      try {
        reconcile(source.currentKeys());
      } catch (Exception e) {
        throw new AssertionError("a key source failed", e);
      }
    }
  }

  @Override
  public synchronized void put(byte[] key, int valueBytes, long revision) {
    record(entries, key, sized(valueBytes, revision));
  }

  @Override
  public synchronized void delete(byte[] key, long revision) {
    record(entries, key, new Entry(DELETED, revision));
  }

  @Override
  public synchronized void apply(ChangeBatch batch) {
    for (int i = 0; i < batch.size(); i++) {
      record(
          entries,
          batch.key(i),
          new Entry(batch.isDelete(i) ? DELETED : batch.valueBytes(i), batch.revision(i)));
    }
  }

  @Override
  public synchronized void reconcile(KeySet keys) {
    Set<String> listed = Set.copyOf(keys.keys());
    entries.replaceAll(
        (key, entry) ->
            key.startsWith(keys.prefix())
                    && !listed.contains(key)
                    && entry.revision <= keys.revision()
                ? new Entry(DELETED, keys.revision())
                : entry);
    listed.forEach(key -> entries.putIfAbsent(key, new Entry(UNSIZED, 0)));
  }

  @Override
  public void keySource(String name, KeySource source) {
    keySources.put(name, source);
  }

  @Override
  public Reload reload() {
    return new Aside();
  }

  @Override
  public Reload replay() {
    return new Aside();
  }

  @Override
  public void caughtUp(long revision) {
    whole();
  }

  @Override
  public void describe(StoreFacts described) {
    facts.add(described);
  }

  private Entry sized(int valueBytes, long revision) {
    require(valueBytes >= 0, "it reported a negative size");
    return new Entry(valueBytes, revision);
  }

  /** For each key the newest revision wins. Returns whether the key had a value. */
  private boolean record(Map<String, Entry> into, byte[] key, Entry entry) {
    require(entry.revision > 0, "it reported a revision that is not positive");
    String name = new String(key, UTF_8);
    Entry before = into.get(name);
    if (before == null || before.revision < entry.revision) {
      into.put(name, entry);
    }
    return before != null && before.size != DELETED;
  }

  private final class Aside implements Reload {
    private final Map<String, Entry> next = new HashMap<>();
    private boolean committed;

    @Override
    public boolean put(byte[] key, int valueBytes, long revision) {
      return record(next(), key, sized(valueBytes, revision));
    }

    @Override
    public boolean delete(byte[] key, long revision) {
      return record(next(), key, new Entry(DELETED, revision));
    }

    @Override
    public void progress(long done, long total) {}

    @Override
    public void commit(long revision) {
      synchronized (StorageRecording.this) {
        entries = new HashMap<>(next());
        committed = true;
        whole();
      }
    }

    @Override
    public void commitBehind(long revision, String why) {
      synchronized (StorageRecording.this) {
        commit(revision);
        behind(why);
      }
    }

    private Map<String, Entry> next() {
      require(!committed, "it used a reload after committing it");
      return next;
    }
  }
}
